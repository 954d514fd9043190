#pragma once

#include <string>

namespace stencils::harness {

/// The PTX with some warps of each block put to sleep at its start and after every barrier.
///
/// Warps that do the same work keep in step so well that a missing `__syncthreads()` often does no
/// harm. Out of step it does, while a right kernel gives the same result at any pace.
std::string with_staggered_warps(const std::string& ptx);

}  // namespace stencils::harness
