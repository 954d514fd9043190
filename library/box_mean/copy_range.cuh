// A block's copy of a plain range of memory, between the image and shared memory.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "library/box_mean/words.cuh"

namespace stencils {

__device__ __forceinline__ int thread_in_block() {
  return static_cast<int>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

__device__ __forceinline__ int threads_in_block() {
  return static_cast<int>(blockDim.x * blockDim.y * blockDim.z);
}

/// The ranges must be misaligned alike. Their whole vectors go by `copy_vector`, and the bytes at
/// both ends one at a time. The whole block calls it.
template <class CopyVector>
__device__ __forceinline__ void copy_range(void* to, const void* from, int bytes,
                                           CopyVector copy_vector) {
  const int thread = thread_in_block();
  const int threads = threads_in_block();
  const int begin = min(elements_before_vector(at_byte<std::byte>(from, 0)), bytes);
  const int middle = (bytes - begin) & -kVectorBytes;
#pragma unroll 4
  for (int i = begin + thread * kVectorBytes; i < begin + middle; i += threads * kVectorBytes) {
    copy_vector(at_byte<uint4>(to, i), at_byte<uint4>(from, i));
  }
#pragma unroll 1
  for (int k = thread; k < bytes - middle; k += threads) {
    const int i = k < begin ? k : k + middle;
    *at_byte<std::byte>(to, i) = *at_byte<std::byte>(from, i);
  }
}

__device__ __forceinline__ void copy_range(void* to, const void* from, int bytes) {
  copy_range(to, from, bytes, [](uint4* target, const uint4* source) { *target = *source; });
}

}  // namespace stencils
