// One pass at a cost that hardly depends on the radius. A block sweeps down a strip of the image a
// few rows at a time. In each step its threads first sum down the columns, and then, with the tile
// of column sums turned round in shared memory, along the rows. The rows that leave the window are
// read from the image again, unless they are floats that fit a ring (ring.cuh).
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/sweep/bare_filling.cuh"
#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/sweep/column_sums.cuh"
#include "library/box_mean/sweep/float_rows.cuh"
#include "library/box_mean/sweep/integer_rows.cuh"
#include "library/box_mean/sweep/loader.cuh"
#include "library/box_mean/sweep/ring_emptying.cuh"
#include "library/box_mean/sweep/ring_filling.cuh"

namespace stencils::sweep {

/// Returns whether this thread made a mean that may not be finite.
template <class T, int kChannels, bool kAligned, Attempt kAttempt>
__device__ __forceinline__ bool sweep_rereading(const Arguments<T>& a) {
  const Region region = find_region(a);
  const Loader<T, kChannels, kAligned> loader(a, region);
  std::conditional_t<kIsFloat<T>, FloatRows<T, kChannels, kAttempt>,
                     IntegerRows<T, kChannels, kAligned>>
      rows(a, region);
  ColumnSums<T> column_sums(a);
  // Integers have the registers to load the leaving rows a step ahead too. While the window fills
  // and nothing leaves, those registers bring in its other half.
  constexpr bool kTwoStreams = !kIsFloat<T>;
  const int start = -round_up(kTwoStreams ? ceil_div(a.lag_y, 2) : a.lag_y, kRows<T>);

  Loaded<T> entering = {};
  Loaded<T> leaving = {};
  const auto finish = [&](Loaded<T>& loaded) { loader.template finish<kAttempt>(loaded); };
  // The steps before offset 0 only fill the window, and the very first only loads.
#pragma unroll 1
  for (int offset = start - kRows<T>; offset < region.rows; offset += kRows<T>) {
    if (offset >= 0) {
      if constexpr (!kTwoStreams) loader.load(offset + a.y.radius - a.lag_y, leaving);
      finish(leaving);
      finish(entering);
      column_sums.step(entering.packets, leaving.packets);
      if constexpr (kIsFloat<T>) write_column<kChannels>(a, leaving.packets);
    } else if (offset >= start) {
      finish(entering);
      if constexpr (kTwoStreams) {
        finish(leaving);
        column_sums.warm_up(entering.packets, leaving.packets);
      } else {
        column_sums.warm_up(entering.packets);
      }
    }

    // The next step's loads are in flight while this one sums across.
    const int next = offset + kRows<T>;
    if (next < region.rows) {
      loader.load(next + a.y.radius, entering);
      if constexpr (kTwoStreams)
        loader.load(next + a.y.radius + (next < 0 ? start : -a.lag_y), leaving);
    }
    if (offset >= 0) rows.step(offset);
  }
  if constexpr (kCanOverflow<T>) {
    return rows.watch().is_alarmed();
  } else {
    return false;
  }
}

template <class T, int kChannels, Route kRoute, bool kAligned, Attempt kAttempt>
__device__ __forceinline__ bool sweep_region(const Arguments<T>& a) {
  if constexpr (kRoute != Route::rereading) {
    const Region region = find_region(a);
    if (uniform(static_cast<int>(threadIdx.x)) >= a.plan.loaders) {
      return empty_ring<T, kChannels, kRoute, kAttempt>(a, region).is_alarmed();
    }
    if constexpr (kRoute == Route::bare_ring) {
      fill_bare_ring<kAttempt>(a, region);
    } else {
      fill_ring<T, kChannels, kAttempt>(a, region);
    }
    return false;
  } else {
    return sweep_rereading<T, kChannels, kAligned, kAttempt>(a);
  }
}

/// A function of its own, so that it costs the first attempt no registers.
template <class T, int kChannels, Route kRoute>
[[gnu::noinline]] __device__ void sweep_again(const Arguments<T>& a) {
  sweep_region<T, kChannels, kRoute, true, Attempt::shrunk>(a);
}

/// Only floats keep their rows, and only integers can be unaligned.
template <class T, int kChannels, Route kRoute, bool kAligned>
__global__ void __launch_bounds__(most_threads(kGeometry<T>, kChannels, kRoute), 1)
    sweep_strips(const __grid_constant__ Arguments<T> a) {
  [[maybe_unused]] const bool alarmed =
      sweep_region<T, kChannels, kRoute, kAligned, Attempt::first>(a);
  if constexpr (kCanOverflow<T>) {
    if (__syncthreads_or(alarmed) != 0) sweep_again<T, kChannels, kRoute>(a);
  }
}

}  // namespace stencils::sweep
