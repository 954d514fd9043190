// What the sweep and the bands both do to a run of float sums along a row.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/window_sums.cuh"

namespace stencils {

struct RunTotals {
  float all;
  float part;
};

enum class End : bool { front, back };

/// The part is so many `values` at one end, an even number and not all.
template <End kEnd, int kCount>
__device__ __forceinline__ RunTotals totals_of(const float (&values)[kCount], int part_length) {
  const auto value = [&](int i) { return values[kEnd == End::front ? i : kCount - 1 - i]; };
  RunTotals totals{kEmptySum<float>, kEmptySum<float>};
#pragma unroll
  for (int i = 0; i < kCount; i += 2) {
    if (i == part_length) totals.part = totals.all;
    totals.all += value(i) + value(i + 1);
  }
  return totals;
}

/// Turns the `sums` from the pixel `x` on into means. They share a divisor unless an edge `cuts`
/// some.
template <int kCount>
__device__ __forceinline__ void divide_run(float (&sums)[kCount], const NearAxis& across, int x,
                                           bool cuts, int count_y) {
  if (cuts) {
    x = unhoistable(x);
#pragma unroll
    for (int i = 0; i < kCount; ++i)
      sums[i] = Reciprocal(across.count(x + i) * count_y).times(sums[i]);
  } else {
    const Reciprocal per_pixel(across.full_count() * count_y);
#pragma unroll
    for (float& sum : sums) sum = per_pixel.times(sum);
  }
}

}  // namespace stencils
