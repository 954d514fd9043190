// Exact division of a window's sum by any count, in one multiplication.
//
// Each kind has a factor for each count, which is slow to make. A window that has only some of its
// rows scales that by a ratio, which is slow too. The full window's count decides the kind, and one
// that an edge cuts has at least half its width and half its height.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/rings/plan.hpp"
#include "library/box_mean/words.cuh"
#include "library/device/denormals.cuh"
#include "stencils/box_mean_options.hpp"

namespace stencils::rings {

/// In floats, which leave the integer multiplier to the sums. Means are made in 256ths. A scaled
/// factor is too large by up to 6 * 2^-24 of itself, which takes a mean to no other whole or half
/// number.
class FloatDivision {
 public:
  static constexpr int kByte = 1;
  static constexpr Word kSame = std::bit_cast<Word>(1.0F);

  explicit constexpr FloatDivision(Rounding rounding) : bias_(byte_bias(rounding)) {}

  static constexpr Word factor(int count) { return at_least(256.0 / count); }

  /// With enough to spare for the rounding of the product.
  static constexpr Word ratio(int full, int height) {
    return at_least((1 + kRounding) * full / height);
  }

  static __device__ __forceinline__ Word scaled(Word factor, Word ratio) {
    return __float_as_uint(__uint_as_float(factor) * __uint_as_float(ratio));
  }

  [[nodiscard]] __device__ __forceinline__ Word divide(Word base, Word change, Word factor) const {
    return scale_down(base + change, __uint_as_float(factor), bias_);
  }

 private:
  static constexpr double kRounding = 0x1p-24;

  static constexpr Word at_least(double value) {
    const auto nearest = static_cast<float>(value);
    return std::bit_cast<Word>(nearest) + (nearest < value ? 1 : 0);
  }

  Word bias_;
};

/// For larger windows. The sums are made with a weight, which costs nothing. It brings the full
/// window's weighted count to between 0.33 and 1 times 2^21. So its reciprocal, in units of 2^-48,
/// has at least 28 bits, and the quotient lies at a whole byte of the product. A factor is too
/// large by up to 2^-26 of itself, which adds less than 2^-18 to a mean. That reaches no other
/// whole or half number, as a count is below 2^17.
class IntegerDivision {
 public:
  static constexpr int kByte = 2;
  static constexpr Word kSame = Word{1} << 31;

  constexpr IntegerDivision(int full_count, Rounding rounding)
      : weight_(std::min((1 << 21) / full_count, 127)),
        bias_(rounding == Rounding::nearest ? kOne / 2 : 0) {}

  [[nodiscard]] constexpr int weight() const { return weight_; }

  [[nodiscard]] constexpr Word factor(int count) const {
    return static_cast<Word>(kOne / (std::int64_t{weight_} * count)) + 2;
  }

  static constexpr Word ratio(int full, int height) {
    return static_cast<Word>(((std::int64_t{full} << 31) + height - 1) / height);
  }

  static __device__ __forceinline__ Word scaled(Word factor, Word ratio) {
    return __umulhi(ratio, 2 * factor);
  }

  /// Means that share a base and a factor share its product.
  [[nodiscard]] __device__ __forceinline__ Word divide(Word base, Word change, Word factor) const {
    const auto times = static_cast<int>(factor);
    const std::int64_t start = bias_ + std::int64_t{static_cast<int>(base)} * times;
    return static_cast<Word>(multiply_add(static_cast<int>(change), times, start) >> 32);
  }

 private:
  static constexpr std::int64_t kOne = std::int64_t{1} << 48;

  int weight_;
  std::int64_t bias_;
};

/// Picks the kind, and holds what the sums need of it.
class Division {
 public:
  constexpr Division(int full_count, Rounding rounding)
      : floats_(rounding),
        integers_(full_count, rounding),
        is_small_(full_count <= kMostPixelsInFloats),
        full_factor_(is_small_ ? FloatDivision::factor(full_count) : integers_.factor(full_count)),
        weight_(is_small_ ? 1 : integers_.weight()) {}

  template <class Use>
  __device__ __forceinline__ void with_kind(Use use) const {
    is_small_ ? use(floats_) : use(integers_);
  }

  [[nodiscard]] constexpr Word weight() const { return weight_; }
  [[nodiscard]] constexpr Word full_factor() const { return full_factor_; }

  /// `sum` plus, or less, the weighted column sum `index` of those that `words` hold.
  [[nodiscard]] __device__ __forceinline__ Word plus(Word sum, const Word* words, int index) const {
    return dot_halves(words[index / 2], adding_[index % 2], sum);
  }
  [[nodiscard]] __device__ __forceinline__ Word less(Word sum, const Word* words, int index) const {
    return dot_halves(words[index / 2], subtracting_[index % 2], sum);
  }

 private:
  FloatDivision floats_;
  IntegerDivision integers_;
  bool is_small_;
  Word full_factor_;
  Word weight_;
  Word adding_[2] = {weight_, weight_ << 8};
  Word subtracting_[2] = {256 - weight_, (256 - weight_) << 8};
};

}  // namespace stencils::rings
