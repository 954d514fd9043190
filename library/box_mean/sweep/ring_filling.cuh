// From the image to the ring. In a narrow strip the few loaders that have windows to sum would hold
// up all the others, so helpers take over their runs.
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
  const int thread = static_cast<int>(threadIdx.x);
  const int helpers = kChannels == 1 && sizeof(T) == 4 ? a.plan.helpers : 0;
  const bool loads = helpers == 0 || uniform(thread) < a.plan.loaders;
  const bool has_run = helpers == 0 || uniform(thread) >= helpers;
  const FloatRun<T, kChannels> run(a, region, loads ? thread : thread - a.plan.loaders);
  const bool sums_windows = has_run && __any_sync(kAllLanes, run.has_output()) != 0;
  Ring<T> ring(a, run.element());
  Loaded<T> loaded = {};
#pragma unroll 1
  for (int offset = first_offset(a) - kRows<T>; offset < region.rows; offset += kRows<T>) {
    if (loads) {
      loader.template finish<kAttempt>(loaded);
      write_column(loaded.packets);
      // The next step's loads are in flight while this one sums across.
      if (offset + kRows<T> < region.rows) loader.load(offset + kRows<T> + a.y.radius, loaded);
    }
    if (offset < first_offset(a)) continue;
    float sums[kRun<T>];
    __syncthreads();
    // The whole warp goes one way. Were the two ways one, with arrays that are set in only one of
    // them, those would keep their registers from one step to the next.
    if (!sums_windows) {
      if (has_run) run.total(sums);
      __syncthreads();
      continue;
    }
    float entering[kRun<T>];
    run.total(sums);
    run.read_entering(entering);
    __syncthreads();
    if (run.has_output()) {
      chunk_window_sums(sums, run.middle(), entering, a.x.radius);
      float* const first = ring.entering() + run.row();
      const int stride = unhoistable(kChannels * ring.stride());
#pragma unroll
      for (int i = 0; i < kRun<T>; ++i) first[i * stride] = sums[i];
    }
    ring.move_on();
  }
  __syncthreads();
}

}  // namespace stencils::sweep
