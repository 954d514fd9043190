#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "library/box_mean/axis.hpp"
#include "library/cpu/lines.hpp"

namespace stencils::cpu {

/// The largest sum of `count` pixels, with room for rounding to nearest.
template <class T>
constexpr std::uint64_t largest_sum(std::int64_t count) {
  return static_cast<std::uint64_t>(count) * std::numeric_limits<T>::max() + count / 2;
}

/// Below this, a sum gives its exact integer mean through reciprocals of type `Real`.
///
/// `sum / count + bias`, with a bias of 0 or 1/2, is a multiple of `1 / (2 count)`. With 1/4 added
/// to the sum it therefore lies at least `1 / (4 count)` from any integer. Five roundings move it
/// by less than that while `5 * 2^-digits * (sum + count / 2)` is less than 1/4.
template <class Real>
inline constexpr std::uint64_t kExactBelow =
    std::uint64_t{1} << (std::numeric_limits<Real>::digits - 5);

/// Conversions that AVX2 has instructions for, which it lacks for unsigned and 64-bit integers.
template <class Real, class Sum>
constexpr Real to_real(Sum sum) {
  if constexpr (std::is_same_v<Sum, std::uint64_t>) {
    constexpr double kUnitSpaced = 0x1p52;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(kUnitSpaced) | sum) - kUnitSpaced;
  } else {
    return static_cast<Real>(static_cast<std::int32_t>(sum));
  }
}

template <class T, class Sum, class Real>
STENCILS_WITH_AVX2_CLONE void scale_line(T* out, const Sum* sums, const Real* per_width,
                                         Real per_height, Real bias, std::int64_t length) {
#pragma omp simd
  for (std::int64_t i = 0; i < length; ++i) {
    const Real per_pixel = per_width[i] * per_height;
    if constexpr (std::is_floating_point_v<T>) {
      out[i] = sums[i] * per_pixel;
    } else {
      const Real mean = (to_real<Real>(sums[i]) + Real{0.25}) * per_pixel + bias;
      out[i] = static_cast<T>(static_cast<std::int32_t>(mean));
    }
  }
}

/// Turns the window sums of a strip's rows into means.
template <class T, class Sum, class Real>
class Divider {
 public:
  Divider(const Axis& across, int channels, Rounding rounding, std::int64_t widest)
      : across_(across),
        channels_(channels),
        nearest_(rounding == Rounding::nearest),
        per_width_(widest * channels) {}

  /// Moves to the pixels from `first` to `end - 1`.
  void move_to(std::int64_t first, std::int64_t end) {
    first_ = first;
    length_ = (end - first) * channels_;
    std::fill_n(per_width_.begin(), length_, reciprocal(across_.largest_count()));
    const auto narrower = [&](std::int64_t from, std::int64_t to) {
      for (std::int64_t x = std::max(from, first); x < std::min(to, end); ++x) {
        std::fill_n(&per_width_[(x - first) * channels_], channels_, reciprocal(across_.count(x)));
      }
    };
    narrower(0, across_.radius);
    narrower(across_.size - across_.radius, across_.size);
  }

  /// For a row whose windows are `height` pixels high.
  void divide(const Sum* sums, std::int64_t height, T* out) const {
    if constexpr (std::is_same_v<Sum, std::uint64_t>) {
      if (largest_sum<T>(across_.largest_count() * height) >= kExactBelow<Real>) {
        for (std::int64_t i = 0; i < length_; ++i) {
          const auto count = static_cast<Sum>(across_.count(first_ + i / channels_) * height);
          out[i] = static_cast<T>((sums[i] + (nearest_ ? count / 2 : 0)) / count);
        }
        return;
      }
    }
    scale_line(out, sums, per_width_.data(), reciprocal(height), nearest_ ? Real{0.5} : Real{0},
               length_);
  }

 private:
  static Real reciprocal(std::int64_t count) { return 1 / static_cast<Real>(count); }

  Axis across_;
  int channels_;
  bool nearest_;
  std::vector<Real> per_width_;
  std::int64_t first_ = 0;
  std::int64_t length_ = 0;
};

}  // namespace stencils::cpu
