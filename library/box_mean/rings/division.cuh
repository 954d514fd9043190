// Exact division of a window's sum by any count, in one multiplication.
//
// The sums are made with a weight, which costs nothing. It brings the full window's weighted count
// to between 0.49 and 1 times 2^5, 2^13 or 2^21. So its reciprocal, in units of 2^-32, 2^-40 or
// 2^-48, has 28 bits, and the quotient lies at a whole byte of the product. A factor is too large
// by up to 2^-26 of itself, which adds less than 2^-18 to a mean. That reaches no other whole or
// half number, as a count is below 2^17.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "library/box_mean/words.cuh"
#include "stencils/box_mean_options.hpp"

namespace stencils::rings {

class Division {
 public:
  /// For the full window. One that an edge cuts has at least half its width and half its height.
  constexpr Division(int width, int height, Rounding rounding) {
    constexpr int kLargestWeight = 127;
    int byte = 0;
    while (width * height > 32 << 8 * byte) ++byte;
    weight_ = std::min((32 << 8 * byte) / (width * height), kLargestWeight);
    one_ = std::int64_t{1} << (32 + 8 * byte);
    bias_ = rounding == Rounding::nearest ? one_ / 2 : 0;
    full_factor_ = factor(width * height);
    pair_ = 0x40 + 0x11 * byte;
    for (int half = 0; half < 2; ++half) {
      adding_[half] = weight_ << 8 * half;
      subtracting_[half] = (256 - weight_) << 8 * half;
    }
  }

  [[nodiscard]] constexpr Word weight() const { return weight_; }
  [[nodiscard]] constexpr int full_factor() const { return full_factor_; }

  /// `sum` plus, or less, the weighted column sum `index` of those that `words` hold.
  [[nodiscard]] __device__ __forceinline__ Word plus(Word sum, const Word* words, int index) const {
    return dot_halves(words[index / 2], adding_[index % 2], sum);
  }
  [[nodiscard]] __device__ __forceinline__ Word less(Word sum, const Word* words, int index) const {
    return dot_halves(words[index / 2], subtracting_[index % 2], sum);
  }

  /// For a window of `count` pixels. It is slow.
  [[nodiscard]] constexpr int factor(int count) const {
    return static_cast<int>(one_ / (std::int64_t{weight_} * count)) + 2;
  }

  /// What `scaled` takes, for a window that has only `height` of its `full` rows. It is slow too.
  static constexpr Word ratio(int full, int height) {
    return static_cast<Word>(((std::int64_t{full} << 31) + height - 1) / height);
  }
  static constexpr Word kSame = Word{1} << 31;

  static __device__ __forceinline__ int scaled(int factor, Word ratio) {
    return static_cast<int>(__umulhi(ratio, 2 * factor));
  }

  /// The word that holds the mean for the sum `base + change`. Means that share a base and a
  /// factor share its product.
  [[nodiscard]] __device__ __forceinline__ Word divide(Word base, Word change, int factor) const {
    const std::int64_t start = bias_ + std::int64_t{static_cast<int>(base)} * factor;
    return static_cast<Word>(multiply_add(static_cast<int>(change), factor, start) >> 32);
  }

  /// The means in four of those.
  [[nodiscard]] __device__ __forceinline__ Word pack(const Word* quotients) const {
    return __byte_perm(__byte_perm(quotients[0], quotients[1], pair_),
                       __byte_perm(quotients[2], quotients[3], pair_), 0x5410);
  }

 private:
  int full_factor_ = 0;
  Word weight_ = 0;
  std::int64_t one_ = 0;
  std::int64_t bias_ = 0;
  Word pair_ = 0;
  Word adding_[2] = {};
  Word subtracting_[2] = {};
};

}  // namespace stencils::rings
