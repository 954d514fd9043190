// Barriers that a warp may pass without waiting. Under the tests' CPU shim each is the block's one
// barrier, so all threads must come to them in the same order.
#pragma once

#include <cuda_runtime.h>

namespace stencils {

/// Until so many `threads` have come to it.
template <int kBarrier>
__device__ __forceinline__ void wait_at([[maybe_unused]] int threads) {
#ifdef __CUDA_ARCH__
  asm volatile("bar.sync %0, %1;" ::"n"(kBarrier), "r"(threads) : "memory");
#else
  __syncthreads();
#endif
}

/// Counts as having come, after all that the warp has read and written so far. `racecheck` takes it
/// for a race, so there is a switch that makes it wait.
template <int kBarrier>
__device__ __forceinline__ void pass(int threads) {
#if defined(__CUDA_ARCH__) && !defined(STENCILS_WAIT_AT_BARRIERS)
  asm volatile("bar.arrive %0, %1;" ::"n"(kBarrier), "r"(threads) : "memory");
#else
  wait_at<kBarrier>(threads);
#endif
}

}  // namespace stencils
