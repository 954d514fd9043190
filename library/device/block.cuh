// What a kernel knows of its block. Nothing here needs the host, so NVRTC can compile it.
#pragma once

#include <cuda_runtime.h>

namespace stencils {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xffffffffU;

/// Shows the compiler that a `value` is the same for the whole warp, and keeps it from working that
/// out anew at each use. The whole warp calls it.
__device__ __forceinline__ int uniform(int value) {
  return __shfl_sync(kAllLanes, value, 0);
}

/// The block's `LaunchShape::shared_bytes`, aligned to 16 bytes.
template <class T>
__device__ T* dynamic_shared() {
#ifdef __CUDACC__
  extern __shared__ uint4 memory[];
  return reinterpret_cast<T*>(memory);
#else
  return static_cast<T*>(shim::dynamic_shared());
#endif
}

}  // namespace stencils
