#include "library/device/tensor_cores.cuh"

#include "library/device/launch.cuh"
#include "library/device/limits.hpp"

namespace stencils {

#ifdef __CUDACC__
namespace {

__global__ void compiled_like_the_others() {}

}  // namespace

bool has_tensor_cores() {
  return architecture_of(compiled_like_the_others) >= kByteProductArchitecture;
}
#else
bool has_tensor_cores() {
  return true;
}
#endif

}  // namespace stencils
