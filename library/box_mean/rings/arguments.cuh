#pragma once

#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/box_mean/job.hpp"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/rings/division.cuh"
#include "library/box_mean/rings/plan.hpp"
#include "library/box_mean/words.cuh"
#include "library/device/block.cuh"
#include "library/device/shared_address.cuh"

namespace stencils::rings {

using Byte = std::uint8_t;

static_assert(kAlignment == kVectorBytes);

/// A block's y counts warps. The grid's x counts strips, and its y bands.
struct Arguments {
  ImageView<const Byte> in;
  ImageView<Byte> out;
  NearAxis x;
  NearAxis y;
  Border border;
  Division division;
  Batch batch;
  Plan plan;
  int row_elements;
  /// The radius across, in elements.
  int reach;
};

/// The part of the image that a block makes. Its steps count from 0, and the warm-up's lie before.
struct Region {
  int first_element;
  int start_row;
  /// 1 for a walk down, -1 for one up.
  int direction;
  int rows;
  int steps;

  [[nodiscard]] constexpr int row(int offset) const { return start_row + direction * offset; }
};

__device__ __forceinline__ Region find_region(const Arguments& a) {
  const int top = static_cast<int>(blockIdx.y) * a.plan.band_rows;
  const int rows = uniform(min(a.y.size - top, a.plan.band_rows));
  // Neighbouring bands run in opposite directions, to reach the rows they share together.
  const bool upward = blockIdx.y % 2 == 0;
  return {.first_element = uniform(static_cast<int>(blockIdx.x) * a.plan.strip_elements),
          .start_row = uniform(upward ? top + rows - 1 : top),
          .direction = uniform(upward ? -1 : 1),
          .rows = rows,
          .steps = ceil_div(rows, kStepRows)};
}

/// A warp moves a row in pieces of a vector a lane.
inline constexpr int kPieceBytes = kWarpSize * kVectorBytes;
inline constexpr int kPieces = kLongestRow / kPieceBytes;
inline constexpr int kRunWords = kRun / kWordBytes;

__device__ __forceinline__ int own_byte(int piece) {
  return piece * kPieceBytes + static_cast<int>(threadIdx.x) * kVectorBytes;
}

/// For a `place` up to twice the ring's `size`.
__device__ __forceinline__ int in_ring(unsigned place, unsigned size) {
  return static_cast<int>(min(place, place - size));
}

}  // namespace stencils::rings
