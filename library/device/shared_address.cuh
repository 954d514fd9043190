// The block's dynamic shared memory, by places that count bytes from its start.
#pragma once

#include <cuda_runtime.h>

#include "library/device/addresses.cuh"
#include "library/device/block.cuh"
#include "library/device/intrinsics.cuh"

namespace stencils {

template <class T>
__device__ __forceinline__ T* in_shared(int place) {
  return at_byte<T>(dynamic_shared<char>(), place);
}

/// A `place` with the start added, which the compiler would otherwise do at each use. A pointer is
/// no help, as the compiler reads through generic addresses where it cannot follow one.
__device__ __forceinline__ int shared_address(int place) {
#ifdef __CUDA_ARCH__
  place += static_cast<int>(__cvta_generic_to_shared(dynamic_shared<char>()));
#endif
  return unhoistable(place);
}

/// Where `in_shared` is as fast, prefer it: some mixes of these make nvcc 13.0 loop for ever.
template <class T>
__device__ __forceinline__ T& at_address(int address, int index = 0) {
#ifdef __CUDA_ARCH__
  return static_cast<T*>(__cvta_shared_to_generic(static_cast<unsigned>(address)))[index];
#else
  return in_shared<T>(address)[index];
#endif
}

}  // namespace stencils
