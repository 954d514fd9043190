// From a window's sum to its mean, with no division instruction.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "library/box_mean/pixel_types.hpp"
#include "library/device/denormals.cuh"
#include "library/device/intrinsics.cuh"
#include "stencils/box_mean_options.hpp"

namespace stencils {

/// Sums that 32 bits hold.
template <class T>
using NarrowSum = std::conditional_t<kIsFloat<T>, float, std::uint32_t>;

/// Whether the sum of `count` integer pixels, with its rounding term, stays below 2^30.
template <class T>
constexpr bool fits_narrow_sum(std::int64_t count) {
  return count < (std::int64_t{1} << 31) / (2 * std::numeric_limits<T>::max() + 1);
}

/// What to add to an integer sum so that truncation rounds as asked.
template <class Count>
constexpr Count rounding_term(Count count, Rounding rounding) {
  return rounding == Rounding::nearest ? count / 2 : 0;
}

/// Exact division by one count, as a multiplication and a shift.
///
/// With 2^s <= count / 2 < 2^(s+1), the multiplier m = floor((2^(32+s) - 1) / count) is below 2^31
/// and falls short of 2^(32+s) / count by e / count, where 1 <= e <= count. So (n + 1) m / 2^(32+s)
/// lies below (n + 1) / count, and by at most 1 / count as long as n < 2^30: its floor is that of
/// n / count. The count must be at least 2.
class Divider {
 public:
  constexpr Divider() = default;

  constexpr Divider(std::uint32_t count, Rounding rounding)
      : bias_(rounding_term(count, rounding) + 1) {
    while (count >> shift_ > 3) ++shift_;
    multiplier_ = static_cast<int>(((std::uint64_t{1} << (32 + shift_)) - 1) / count);
  }

  /// What a sum must start from. Running sums carry it along at no cost.
  [[nodiscard]] constexpr std::uint32_t bias() const { return bias_; }

  /// Shifted right by `shift()`, this is the quotient of the biased sum `base + change`.
  [[nodiscard]] __device__ __forceinline__ std::uint32_t scale(int base, int change) const {
    return static_cast<std::uint32_t>(
        multiply_add(change, multiplier_, std::int64_t{base} * multiplier_) >> 32);
  }

  [[nodiscard]] constexpr std::uint32_t shift() const { return shift_; }

 private:
  std::uint32_t bias_ = 0;
  int multiplier_ = 0;
  std::uint32_t shift_ = 0;
};

/// Exact division by any of the counts `kWidth`, 3 `kWidth`, ... `kWidth * kHeight` in one
/// multiplication, which leaves the quotient at `kByte`. The count must be at least 2.
template <class T, std::uint32_t kWidth, std::uint32_t kHeight>
class SmallDivider {
  static constexpr std::uint64_t multiplier(std::uint32_t count, int bits) {
    return ((std::uint64_t{1} << bits) + count - 1) / count;
  }

  /// Times the largest sum, the multiplier's excess must stay short of the next quotient.
  static constexpr bool is_exact(int bits) {
    const std::uint64_t one = std::uint64_t{1} << bits;
    for (std::uint32_t count = kWidth; count <= kWidth * kHeight; count += 2 * kWidth) {
      if ((multiplier(count, bits) * count - one) * (count << 8 * sizeof(T)) >= one) return false;
    }
    return true;
  }

  /// The low half of a product is cheaper than the high one.
  static constexpr bool kLowHalf = sizeof(T) == 1 && is_exact(24);
  static_assert(is_exact(32));

 public:
  static constexpr int kByte = kLowHalf ? 3 : 0;

  static constexpr std::uint32_t multiplier_for(std::uint32_t count) {
    return static_cast<std::uint32_t>(multiplier(count, kLowHalf ? 24 : 32));
  }

  static __device__ __forceinline__ std::uint32_t divide(std::uint32_t sum, std::uint32_t factor) {
    return kLowHalf ? sum * factor : __umulhi(sum, factor);
  }
};

/// Means of bytes are made in 256ths, and a little too many, so that no whole quotient is cut
/// short.
inline constexpr float kByteScale = 256 + 0x1p-13F;

/// What to add to such a mean so that cutting it short rounds as asked.
constexpr std::uint32_t byte_bias(Rounding rounding) {
  return rounding_term(256U, rounding);
}

/// The factors of `byte_mean`.
__device__ __forceinline__ float per_byte_width(int width) {
  return reciprocal(static_cast<float>(width)) * kByteScale;
}

__device__ __forceinline__ float per_byte_height(int height) {
  return reciprocal(static_cast<float>(height));
}

/// The mean of up to `kMostPixelsInByteMean` bytes, in the second byte of a word.
__device__ __forceinline__ std::uint32_t byte_mean(std::uint32_t sum, float per_width,
                                                   float per_height, Rounding rounding) {
  return scale_down(sum, per_width * per_height, byte_bias(rounding));
}

/// Division of floats by a count in two instructions. The reciprocal is held as two floats, and so
/// to 42 bits: a quotient that a float holds comes out exactly, and up to a count of 2^17 every
/// other is rounded correctly.
class Reciprocal {
 public:
  Reciprocal() = default;

  __device__ __forceinline__ explicit Reciprocal(int count) {
    const auto divisor = static_cast<float>(count);
    const float estimate = reciprocal(divisor);
    // A little too low, so that both parts are positive and an infinite sum gives no NaN.
    high_ = estimate * (1 - 0x1p-22F);
    low_ = fmaf(-divisor, high_, 1) * estimate;
  }

  [[nodiscard]] __device__ __forceinline__ float times(float sum) const {
    return fmaf(sum, high_, sum * low_);
  }

 private:
  float high_ = 0;
  float low_ = 0;
};

/// A quotient below 2^16, from the dividend as a float and from its low bits. The estimate is
/// within 0.1, so rounding it gives the floor or one more.
template <class Count>
__device__ __forceinline__ std::uint32_t small_quotient(float dividend, Count low_bits, Count count,
                                                        float per_count) {
  // Adding 2^23 leaves the nearest integer in a float's low bits.
  constexpr float kRounder = 8388608.0F;
  const float estimate = fmaf(dividend, per_count, kRounder);
  const std::uint32_t quotient = __float_as_uint(estimate) - __float_as_uint(kRounder);
  const Count remainder = low_bits - quotient * count;
  return quotient -
         static_cast<std::uint32_t>(remainder >> (std::numeric_limits<Count>::digits - 1));
}

/// The exact mean of 8- or 16-bit pixels, for counts that change too often to pay for a `Divider`.
template <class Sum, class Count>
__device__ __forceinline__ std::uint32_t integer_mean(Sum sum, Count count, Rounding rounding) {
  static_assert(std::is_unsigned_v<Sum> && std::is_unsigned_v<Count>);
  sum += rounding_term(count, rounding);
  return small_quotient(static_cast<float>(sum), static_cast<Count>(sum), count,
                        reciprocal(static_cast<float>(count)));
}

/// The same for the sum `base + change`, where `base` is a sum of as many pixels or fewer. Means
/// that share a base and a count share its slow conversions.
__device__ __forceinline__ std::uint32_t integer_mean(std::uint64_t base, std::int32_t change,
                                                      std::uint32_t count, Rounding rounding) {
  base += rounding_term(count, rounding);
  return small_quotient(static_cast<float>(base) + static_cast<float>(change),
                        static_cast<std::uint32_t>(base) + change, count,
                        reciprocal(static_cast<float>(count)));
}

template <class T, class Sum>
__device__ __forceinline__ T mean_of(Sum sum, int count, [[maybe_unused]] Rounding rounding) {
  if constexpr (kIsFloat<T>) {
    return static_cast<T>(Reciprocal(count).times(sum));
  } else {
    return static_cast<T>(integer_mean(sum, static_cast<std::uint32_t>(count), rounding));
  }
}

}  // namespace stencils
