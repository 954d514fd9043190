#pragma once

#include "harness/own_kernel/compiler.hpp"

namespace stencils::harness {

/// Compiles a file as it is if it can be; otherwise without its host code and the headers that are
/// not found, which `compilation` then loses for good. The log says what that may cost the kernel.
Compiled compile_device_code(Compilation& compilation);

}  // namespace stencils::harness
