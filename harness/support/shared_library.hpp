#pragma once

#include <dlfcn.h>

namespace stencils::harness {

/// A function of a library that comes with the driver, or null. Such libraries are loaded at run
/// time, and for good, so that the program starts on a machine without them.
template <class Function>
Function* find_function(const char* library, const char* name) {
  void* const handle = dlopen(library, RTLD_NOW);
  return handle == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(handle, name));
}

}  // namespace stencils::harness
