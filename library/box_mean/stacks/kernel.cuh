#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/copy_range.cuh"
#include "library/box_mean/stacks/arguments.cuh"
#include "library/box_mean/stacks/walker.cuh"
#include "library/device/async_copy.cuh"

namespace stencils::stacks {

template <int kSpan, Alignment kAlignment, bool kStages = true>
__global__ void __launch_bounds__(kMostWarps* kWarpSize, 1)
    blur_stacks(const __grid_constant__ Arguments a) {
  Byte* const shared = dynamic_shared<Byte>();
  const auto blocks = static_cast<int>(gridDim.x);
  constexpr bool kMayWrap = kSpan == 1;
  Chunk next = start_loading<kMayWrap>(a.in, a.plan, static_cast<int>(blockIdx.x), 0);
  if (threadIdx.y + threadIdx.z == 0) shared[threadIdx.x] = 0;
  const Walker<kSpan, kAlignment> walker(a, shared + a.plan.means());

#pragma unroll 1
  for (int buffer = 1; next.rows != 0; buffer ^= 1) {
    const Chunk chunk = next;
    next = start_loading<kMayWrap>(a.in, a.plan, chunk.index + blocks, buffer);
    Byte* const to = a.out + std::int64_t{chunk.first_row} * a.plan.stack.row_bytes;
    Byte* const means = kStages ? shared + a.plan.means() + misalignment(to, kVectorBytes) : to;
    wait_for_copies<1>();
    __syncthreads();
    walker.walk(chunk, means);
    __syncthreads();
    if constexpr (kStages) copy_range(to, means, chunk.rows * a.plan.stack.row_bytes);
  }
}

}  // namespace stencils::stacks
