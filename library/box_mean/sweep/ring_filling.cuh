// From the image to the ring, through the tile.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/overflow.cuh"
#include "library/box_mean/sweep/float_runs.cuh"
#include "library/box_mean/sweep/loader.cuh"
#include "library/box_mean/sweep/ring.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::sweep {

template <class T, int kChannels, Attempt kAttempt>
__device__ __forceinline__ void fill_ring(const Arguments<T>& a, const Region& region) {
  const Loader<T, kChannels, true> loader(a, region);
  const FloatRun<T, kChannels> run(a, region);
  const bool sums_windows = __any_sync(kAllLanes, run.has_output()) != 0;
  Ring<T, kChannels> ring(a, run.element());
  Loaded<T> loaded = {};
#pragma unroll 1
  for (int offset = first_offset(a) - kRows<T>; offset < region.rows; offset += kRows<T>) {
    loader.template finish<kAttempt>(loaded);
    write_column<kChannels>(a, loaded.packets);
    // The next step's loads are in flight while this one sums across.
    if (offset + kRows<T> < region.rows) loader.load(offset + kRows<T> + a.y.radius, loaded);
    if (offset < first_offset(a)) continue;
    float sums[kRun<T>];
    wait_at<kRingIsFilled>(a.plan.threads);
    // The whole warp goes one way. Were the two ways one, with arrays that are set in only one of
    // them, those would keep their registers from one step to the next.
    if (!sums_windows) {
      run.total(sums);
      wait_at<kRingIsRead>(a.plan.threads);
      continue;
    }
    float entering[kRun<T>];
    run.total(sums);
    run.read_entering(entering);
    wait_at<kRingIsRead>(a.plan.threads);
    if (run.has_output()) {
      chunk_window_sums(sums, run.middle(), entering, a.x.radius);
      float* const first = ring.entering() + run.row();
      const int stride = unhoistable(kPixelColumns<kChannels> * ring.stride());
#pragma unroll
      for (int i = 0; i < kRun<T>; ++i) first[i * stride] = sums[i];
    }
    ring.move_on();
  }
  pass<kRingIsFilled>(a.plan.threads);
}

}  // namespace stencils::sweep
