// From the ring to the tiles. A thread keeps the running sums of 8 columns, two in a word.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/barriers.cuh"

namespace stencils::rings {

class ColumnSums {
 public:
  /// For the columns from the image's `element` on. Where the border adds nothing, those beside the
  /// image stay 0, whatever the ring holds there.
  __device__ __forceinline__ ColumnSums(const Arguments& a, int element) {
    const auto byte = [&](int i) -> Word {
      constexpr Word kZero = 4;
      const bool is_beside = element + i < 0 || element + i >= a.row_elements;
      return a.adds_zeros && is_beside ? kZero : i % kWordBytes;
    };
#pragma unroll
    for (int i = 0; i < kVectorWords; ++i) {
      pairs_[i] = unhoistable(0x4040 | byte(2 * i) | byte(2 * i + 1) << 8);
    }
  }

  /// No half carries into the other, as the result is again the sum of up to 257 bytes.
  __device__ __forceinline__ const uint4& move(uint2 entering, uint2 leaving) {
    sums_.x += pair(entering.x, 0) - pair(leaving.x, 0);
    sums_.y += pair(entering.x, 1) - pair(leaving.x, 1);
    sums_.z += pair(entering.y, 2) - pair(leaving.y, 2);
    sums_.w += pair(entering.y, 3) - pair(leaving.y, 3);
    return sums_;
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Word pair(Word bytes, int index) const {
    return pick_bytes(bytes, 0, pairs_[index]);
  }

  uint4 sums_ = {};
  Word pairs_[kVectorWords];
};

__device__ __forceinline__ void sum_columns(const Arguments& a, const Region& region, int warp) {
  const Plan& plan = a.plan;
  const Layout& layout = plan.layout;
  const int end = region.steps + kDrainingSteps;
  if (warp * kWarpColumns >= layout.columns) {
    sit_out(-plan.warm_up_steps, end);
    return;
  }
  const int column = warp * kWarpColumns + static_cast<int>(threadIdx.x * sizeof(uint2));
  const bool has_columns = column < layout.columns;
  const int size = layout.ring_bytes;
  int rows[kStepRows];
#pragma unroll
  for (int i = 0; i < kStepRows; ++i) {
    rows[i] =
        shared_address(min(column, layout.columns - int{sizeof(uint2)}) + i * layout.row_bytes);
  }
  const int first_tile = shared_address(size + 2 * column);
  ColumnSums sums(a, first_in_ring(a, region) + column);
  int place = 0;
#pragma unroll 1
  for (int step = -plan.warm_up_steps; step < 0; ++step) {
    wait_before(step);
#pragma unroll
    for (const int row : rows) sums.move(at_address<uint2>(row + place), {});
    place = in_ring(place + layout.step_bytes, size);
  }

  // A window's first row is taken out only as the next row enters.
  uint2 left_over = {};
#pragma unroll 1
  for (int step = 0; step < region.steps; ++step) {
    const int first_leaving = in_ring(place + layout.to_leaving, size);
    const int tile = first_tile + (step & 1) * layout.tile_bytes;
    wait_before(step);
    uint2 entering[kStepRows];
    uint2 leaving[kStepRows];
    if (first_leaving + kStepRows * layout.row_bytes <= size) {
#pragma unroll
      for (int i = 0; i < kStepRows; ++i) leaving[i] = at_address<uint2>(rows[i] + first_leaving);
    } else {
#pragma unroll
      for (int i = 0; i < kStepRows; ++i) {
        leaving[i] =
            at_address<uint2>(rows[0] + in_ring(first_leaving + i * layout.row_bytes, size));
      }
    }
#pragma unroll
    for (int i = 0; i < kStepRows; ++i) entering[i] = at_address<uint2>(rows[i] + place);
#pragma unroll
    for (int i = 0; i < kStepRows; ++i) {
      write_if(has_columns, tile + i * layout.tile_row_bytes, sums.move(entering[i], left_over));
      left_over = leaving[i];
    }
    place = in_ring(place + layout.step_bytes, size);
  }
  sit_out(region.steps, end);
}

}  // namespace stencils::rings
