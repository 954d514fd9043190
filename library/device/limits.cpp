#include "library/device/limits.hpp"

#include <cuda_runtime.h>

#include "library/device/check.hpp"

namespace stencils {

DeviceLimits current_limits() {
  return {device_attribute(cudaDevAttrMultiProcessorCount),
          device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
          device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
          device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

}  // namespace stencils
