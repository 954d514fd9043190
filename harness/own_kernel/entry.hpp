#pragma once

#include <string>
#include <vector>

#include "harness/own_kernel/compiler.hpp"

namespace stencils::harness {

/// What the compiler made of a kernel.
struct Signature {
  std::string name;
  /// As a demangler spells them: "float const*", "unsigned int".
  std::vector<std::string> parameters;
  /// As the source has them; empty where they could not be told.
  std::vector<std::string> parameter_names;
  /// How many of blockIdx's x, y and z it reads.
  int grid_dimensions = 1;
  bool reads_thread_y = false;
  bool reads_thread_z = false;
  bool uses_shared_memory = false;
  bool has_dynamic_shared_memory = false;

  /// "blur(float const*, float*, int)"
  [[nodiscard]] std::string text() const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(name, parameters, parameter_names, grid_dimensions, reads_thread_y, reads_thread_z,
            uses_shared_memory, has_dynamic_shared_memory);
  }
};

struct Entry {
  Compiled compiled;
  Signature signature;
};

/// Compiles the file's one kernel, or the one that `name` names. Among overloads it takes that
/// whose first parameter points to `element`. Throws `InvalidArgument` with the compiler's message.
Entry compile_entry(Compilation compilation, const std::string& name, const std::string& element);

/// "float" for "float const* restrict"; empty for what is not a pointer.
std::string pointee_of(const std::string& type);

}  // namespace stencils::harness
