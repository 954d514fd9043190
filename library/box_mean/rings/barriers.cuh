// A block has one barrier before each step. Even and odd steps use different ones, so that a warp
// may announce itself at one and go on to wait at the next.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/plan.hpp"
#include "library/device/block.cuh"

namespace stencils::rings {

/// After the last column sums, the row warps go on for so many steps.
inline constexpr int kDrainingSteps = 2;

__device__ __forceinline__ void wait_before([[maybe_unused]] int step) {
#ifdef __CUDA_ARCH__
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p bar.sync 1, %1; @!p bar.sync 0, %1; }"
               :
               : "r"(step & 1), "n"(kWarps * kWarpSize)
               : "memory");
#else
  __syncthreads();
#endif
}

/// Lets the others start the `step`, and does not wait for them. The tests' CPU shim does.
__device__ __forceinline__ void give_way_to([[maybe_unused]] int step) {
#ifdef __CUDA_ARCH__
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p bar.arrive 1, %1; @!p bar.arrive 0, %1; }"
               :
               : "r"(step & 1), "n"(kWarps * kWarpSize)
               : "memory");
#else
  __syncthreads();
#endif
}

__device__ __forceinline__ void sit_out(int first_step, int end_step) {
#pragma unroll 1
  for (int step = first_step; step < end_step; ++step) wait_before(step);
}

}  // namespace stencils::rings
