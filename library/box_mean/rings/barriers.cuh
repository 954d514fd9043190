// A block has one barrier before each step. Even and odd steps use different ones, so that a warp
// may announce itself at one and go on to wait at the next.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/plan.hpp"
#include "library/device/barriers.cuh"
#include "library/device/block.cuh"

namespace stencils::rings {

/// After the last column sums, the row warps go on for so many steps.
inline constexpr int kDrainingSteps = 2;

__device__ __forceinline__ void wait_before(int step) {
  (step & 1) != 0 ? wait_at<1>(kWarps * kWarpSize) : wait_at<0>(kWarps * kWarpSize);
}

/// Lets the others start the `step`, and does not wait for them.
__device__ __forceinline__ void give_way_to(int step) {
  (step & 1) != 0 ? pass<1>(kWarps * kWarpSize) : pass<0>(kWarps * kWarpSize);
}

__device__ __forceinline__ void sit_out(int first_step, int end_step) {
#pragma unroll 1
  for (int step = first_step; step < end_step; ++step) wait_before(step);
}

/// One more, before the warm-up: where rows start is read a step early.
__device__ __forceinline__ void wait_for_starts(const Plan& plan) {
  wait_before(-plan.warm_up_steps - 1);
}

}  // namespace stencils::rings
