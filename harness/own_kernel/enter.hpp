#pragma once

#include "harness/machine/machine.hpp"
#include "harness/options/options.hpp"

namespace stencils::harness {

/// Compiles each `--kernel` file, registers it as a variant, and narrows the selection to what the
/// kernels take. Throws `InvalidArgument` if one does not compile or does not fit the flags.
void enter_own_kernels(Options& options, const Machine& machine);

}  // namespace stencils::harness
