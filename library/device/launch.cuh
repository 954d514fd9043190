#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "library/device/block.cuh"  // IWYU pragma: export
#include "library/device/check.hpp"

namespace stencils {

inline constexpr std::int64_t kMaxGridX = 0x7fffffff;
inline constexpr std::int64_t kMaxGridYZ = 65535;

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
};

#ifdef __CUDACC__
/// What the code that the current device runs for `kernel` was compiled for, such as 90.
template <class... Parameters>
int architecture_of(void (*kernel)(Parameters...)) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "ask for a kernel's architecture");
  return attributes.ptxVersion;
}
#endif

inline cudaLaunchConfig_t config_of(const LaunchShape& shape, cudaStream_t stream) {
  cudaLaunchConfig_t config{};
  config.gridDim = shape.grid;
  config.blockDim = shape.block;
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = stream;
  return config;
}

/// `kernel<<<...>>>(arguments...)` with its error checked, in a form that is also plain C++.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const LaunchShape& shape, cudaStream_t stream,
            const Arguments&... arguments) {
  const cudaLaunchConfig_t config = config_of(shape, stream);
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

/// The same for a kernel that calls `wait_for_previous_kernel` first, and reads nothing that that
/// one wrote through the read-only path. From Hopper on, its start overlaps that one's end.
template <class... Parameters, class... Arguments>
void launch_early(void (*kernel)(Parameters...), const LaunchShape& shape, cudaStream_t stream,
                  const Arguments&... arguments) {
  cudaLaunchConfig_t config = config_of(shape, stream);
#ifdef __CUDACC__
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  config.attrs = &early;
  // Code for older GPUs does not wait, and graphs before CUDA 12.3 have no such edge.
  config.numAttrs = architecture_of(kernel) >= 90 && !is_capturing(stream) ? 1 : 0;
#endif
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

/// Lets `kernel` have all the device's shared memory, beyond the default of 48 KiB a block.
/// The limit is always the same, so threads that launch with different sizes do not race.
template <class... Parameters>
void allow_all_shared_memory(void (*kernel)(Parameters...)) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
        "raise a kernel's shared-memory limit");
}

/// The `T` that starts at a 32-bit `word` of that memory.
template <class T>
__device__ __forceinline__ T* shared_at(int word) {
  return reinterpret_cast<T*>(dynamic_shared<std::uint32_t>() + word);
}

}  // namespace stencils
