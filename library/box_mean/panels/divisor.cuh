#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/panels/plan.hpp"

namespace stencils::panels {

/// Division by one window's count, in one instruction or two.
template <class T>
class Divisor {
 public:
  Divisor() = default;

  __device__ __forceinline__ Divisor(int width, int height, Rounding /*rounding*/)
      : per_count_(width * height) {}

  [[nodiscard]] __device__ __forceinline__ float divide(float sum) const {
    return per_count_.times(sum);
  }

 private:
  Reciprocal per_count_;
};

/// Whether the excess of a multiplier that is rounded up, times the largest sum of 16-bit pixels,
/// stays short of the next quotient for every window.
constexpr bool multipliers_are_exact() {
  constexpr std::uint64_t kOne = std::uint64_t{1} << 32;
  for (std::uint64_t width = 1; width <= 2 * kLargestRadius + 1; ++width) {
    for (std::uint64_t height = 1; height <= width; ++height) {
      const std::uint64_t count = width * height;
      if ((count - kOne % count) % count * (count << 16) >= kOne) return false;
    }
  }
  return true;
}

template <>
class Divisor<std::uint16_t> {
  static_assert(multipliers_are_exact());

 public:
  Divisor() = default;

  /// For a count of 1 the multiplier falls just short, which the bias makes up for.
  __device__ __forceinline__ Divisor(int width, int height, Rounding rounding) {
    const std::uint32_t count = width * height;
    bias_ = count == 1 ? 1 : rounding_term(count, rounding);
    multiplier_ = ~0U / count + (count == 1 ? 0 : 1);
  }

  [[nodiscard]] __device__ __forceinline__ std::uint32_t divide(std::uint32_t sum) const {
    return __umulhi(sum + bias_, multiplier_);
  }

 private:
  std::uint32_t bias_ = 0;
  std::uint32_t multiplier_ = 0;
};

}  // namespace stencils::panels
