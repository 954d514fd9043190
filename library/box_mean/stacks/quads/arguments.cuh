#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/stacks/chunk.cuh"
#include "library/box_mean/stacks/quads/plan.hpp"
#include "library/box_mean/window_sums.cuh"
#include "library/device/shared_address.cuh"

namespace stencils::stacks::quads {

template <class T>
struct Arguments {
  const T* in;
  T* out;
  int channels;
  /// With the radius uncut.
  NearAxis x;
  NearAxis y;
  Rounding rounding;
  Plan plan;
  /// The bytes of a row of means in shared memory.
  int means_pitch;
};

template <class T>
struct alignas(kVectorBytes) Quad {
  NarrowSum<T> of[kQuad];
};

/// Where a column lies in a row of quads. Every other eight swap in pairs, which puts the columns
/// of neighbouring runs in different banks.
constexpr int place_of(int column) {
  return kVectorBytes * (column ^ (column / kRun & 1));
}

/// Calls `use` with the `radius` as a constant.
template <int kLeast = 0, int kCount = kLargestRadius + 1, class Use>
__device__ __forceinline__ void with_radius(int radius, Use use) {
  if constexpr (kCount == 1) {
    use(std::integral_constant<int, kLeast>{});
  } else if (radius < kLeast + kCount / 2) {
    with_radius<kLeast, kCount / 2>(radius, use);
  } else {
    with_radius<kLeast + kCount / 2, kCount - kCount / 2>(radius, use);
  }
}

/// `sums[i]` is that of `values[i]` and the `2 * kRadius` after it.
template <int kRadius, class Sum, int kCount>
__device__ __forceinline__ void sum_windows(const Sum* values, Sum (&sums)[kCount]) {
  if constexpr (kIsFloat<Sum> || kRadius <= 1) {
    fixed_window_sums<kRadius, 1>(values, sums);
  } else {
    sums[0] = values[0];
#pragma unroll
    for (int i = 1; i <= 2 * kRadius; ++i) sums[0] += values[i];
#pragma unroll
    for (int i = 1; i < kCount; ++i)
      sums[i] = sums[i - 1] + values[i + 2 * kRadius] - values[i - 1];
  }
}

}  // namespace stencils::stacks::quads
