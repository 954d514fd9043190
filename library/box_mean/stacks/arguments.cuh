#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/stacks/chunk.cuh"
#include "library/box_mean/stacks/plan.hpp"
#include "stencils/box_mean_options.hpp"

namespace stencils::stacks {

/// A block's y counts tiles, and its z layers.
struct Arguments {
  const Byte* in;
  Byte* out;
  int channels;
  /// With the radius uncut, so only its counts hold.
  NearAxis x;
  NearAxis y;
  Border border;
  Rounding rounding;
  Plan plan;

  /// The warp's walk, of the four, in the slot that holds the tile's `column`.
  [[nodiscard]] __device__ __forceinline__ Walk walk(int chunk, int of_four, int column) const {
    const int slot = column / 8 * plan.slots / 4;
    return plan.stack.walk(chunk, (threadIdx.z * kWalksInTile + of_four) * plan.slots + slot);
  }

  /// The element of a row that the tile's `column` holds.
  [[nodiscard]] __device__ __forceinline__ int element(int column) const {
    return static_cast<int>(threadIdx.y) * kTileElements + (column & (plan.slot_elements - 1));
  }
};

}  // namespace stencils::stacks
