#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace stencils {

/// `value * factor + bias`, rounded down, for whole numbers below 2^24. Their bits are those of
/// floats that are 2^149 times smaller, so this is one instruction, on a pipe that integers leave
/// idle.
__device__ __forceinline__ std::uint32_t scale_down(std::uint32_t value, float factor,
                                                    std::uint32_t bias) {
#ifdef __CUDA_ARCH__
  float result = 0;
  asm("fma.rz.f32 %0, %1, %2, %3;"
      : "=f"(result)
      : "f"(__uint_as_float(value)), "f"(factor), "f"(__uint_as_float(bias)));
  return __float_as_uint(result);
#else
  // Idle lanes may pass any value.
  return static_cast<std::uint32_t>(static_cast<std::uint64_t>(value * double{factor} + bias));
#endif
}

}  // namespace stencils
