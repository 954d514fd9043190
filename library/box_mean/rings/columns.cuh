// From the ring to the tiles. A thread keeps the running sums of 8 columns, two in a word.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/barriers.cuh"

namespace stencils::rings {

class ColumnSums {
 public:
  /// No half carries into the other, as the result is again the sum of up to 257 bytes.
  __device__ __forceinline__ const uint4& move(uint2 entering, uint2 leaving) {
    sums_.x += low_pair(entering.x) - low_pair(leaving.x);
    sums_.y += high_pair(entering.x) - high_pair(leaving.x);
    sums_.z += low_pair(entering.y) - low_pair(leaving.y);
    sums_.w += high_pair(entering.y) - high_pair(leaving.y);
    return sums_;
  }

 private:
  static __device__ __forceinline__ Word low_pair(Word bytes) {
    return __byte_perm(bytes, 0, 0x4140);
  }
  static __device__ __forceinline__ Word high_pair(Word bytes) {
    return __byte_perm(bytes, 0, 0x4342);
  }

  uint4 sums_ = {};
};

__device__ __forceinline__ void sum_columns(const Arguments& a, const Region& region, int warp) {
  const Plan& plan = a.plan;
  const int column = warp * kWarpColumns + static_cast<int>(threadIdx.x * sizeof(uint2));
  const bool has_columns = column < plan.layout.columns;
  const int size = plan.layout.ring_bytes;
  const int row_bytes = plan.layout.row_bytes;
  const Byte* const ring = dynamic_shared<Byte>() + (has_columns ? column : 0);
  ColumnSums sums;
  int place = 0;
#pragma unroll 1
  for (int step = -plan.warm_up_steps; step < 0; ++step) {
    wait_before(step);
#pragma unroll
    for (int i = 0; i < kStepRows; ++i) sums.move(*at_byte<uint2>(ring, place + i * row_bytes), {});
    place = in_ring(place + plan.layout.step_bytes, size);
  }

  // A window's first row is taken out only as the next row enters.
  uint2 left_over = {};
#pragma unroll 1
  for (int step = 0; step < region.steps; ++step) {
    const int first_leaving = in_ring(place + plan.layout.to_leaving, size);
    const Byte* const first_entering = ring + place;
    Byte* const tile = dynamic_shared<Byte>() + plan.layout.tile_of(step) + 2 * column;
    place = in_ring(place + plan.layout.step_bytes, size);
    wait_before(step);
    if (!has_columns) continue;
    uint2 entering[kStepRows];
    uint2 leaving[kStepRows];
#pragma unroll
    for (int i = 0; i < kStepRows; ++i) {
      entering[i] = *at_byte<uint2>(first_entering, i * row_bytes);
      leaving[i] = *at_byte<uint2>(ring, in_ring(first_leaving + i * row_bytes, size));
    }
#pragma unroll
    for (int i = 0; i < kStepRows; ++i) {
      *at_byte<uint4>(tile, i * plan.layout.tile_row_bytes) = sums.move(entering[i], left_over);
      left_over = leaving[i];
    }
  }
  sit_out(region.steps, region.steps + kDrainingSteps);
}

}  // namespace stencils::rings
