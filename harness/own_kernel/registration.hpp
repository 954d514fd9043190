#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/own_kernel/kernel.hpp"

namespace stencils::harness {

struct Entrant {
  std::string name;
  std::shared_ptr<OwnKernel> kernel;
  Signature signature;
  ElementType type = ElementType::f32;
  /// `--size`, which says whether `n` is the side of a square or of a cube.
  std::vector<Shape> sizes;
};

/// Makes it a variant like any other, of the workload that its arguments describe.
void register_own_kernel(const Entrant& entrant);

/// What replaces `Strategy::prepare` to run the variant with its warps out of step. Empty unless it
/// is a user's kernel with shared memory.
std::function<Launch(const Buffers&)> staggered_prepare(const std::string& variant,
                                                        const Problem& problem);

}  // namespace stencils::harness
