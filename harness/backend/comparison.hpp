#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "harness/backend/elements.hpp"

namespace stencils::harness {

/// How far a rounded `f32` result may lie from the truth: `relative` times its magnitude, or
/// times `least_magnitude` where that is more.
struct Tolerance {
  double relative = 0;
  double least_magnitude = 0;
};

/// An output beside its truth, both dense and in one processor's memory.
struct Comparison {
  Extent extent;
  void* output = nullptr;
  /// Doubles if the output is `rounded`; otherwise of its type, and to be matched exactly.
  const void* truth = nullptr;
  bool rounded = false;
  /// What each error is measured against. Null: the size of the true value.
  const double* magnitudes = nullptr;
  Tolerance tolerance = {};
  /// Whether the output should hold the truth back to front.
  bool reversed = false;
};

struct Mismatches {
  std::int64_t count = 0;
  std::int64_t first = std::numeric_limits<std::int64_t>::max();
  /// Relative to the magnitude for `f32`; a difference for integers.
  double max_error = 0;

  friend constexpr Mismatches operator+(const Mismatches& a, const Mismatches& b) {
    return {a.count + b.count, std::min(a.first, b.first), std::max(a.max_error, b.max_error)};
  }
};

/// Judges the elements of an output of type `T` against a truth of type `Truth`.
template <class T, class Truth>
struct Judge {
  Comparison comparison;

  [[nodiscard]] constexpr T& got(std::int64_t index) const {
    return static_cast<T*>(comparison.output)[index];
  }

  [[nodiscard]] constexpr Truth expected(std::int64_t index) const {
    return static_cast<const Truth*>(comparison.truth)[source(index)];
  }

  /// A value that is never right at `index`, so that an element left unwritten shows.
  [[nodiscard]] constexpr T poison(std::int64_t index) const {
    if constexpr (std::is_integral_v<T>) {
      // Half the range away: unlike 0 or the complement, no common mistake gives it everywhere.
      return static_cast<T>(expected(index) ^ (std::numeric_limits<T>::max() / 2 + 1));
    } else {
      constexpr T kOddValue = -0x1.badbacp+99F;
      const double truth = expected(index);
      return truth < 0 ? -kOddValue : kOddValue;
    }
  }

  constexpr Mismatches operator()(std::int64_t index) const {
    const double value = got(index);
    const double truth = expected(index);
    if (is_same(value, truth)) return {};
    const double error = error_of(value, truth, index);
    if (comparison.rounded && error <= comparison.tolerance.relative) return {.max_error = error};
    return {1, index, error};
  }

 private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  static constexpr bool is_nan(double value) { return !(value <= kInfinity); }
  static constexpr double size_of(double value) { return value < 0 ? -value : value; }

  [[nodiscard]] constexpr std::int64_t source(std::int64_t index) const {
    return comparison.reversed ? comparison.extent.elements() - 1 - index : index;
  }

  [[nodiscard]] constexpr bool is_same(double value, double truth) const {
    // Whether a sum with an infinity in it ends as one or as a NaN depends on how it is taken.
    if (comparison.rounded && !(size_of(truth) < kInfinity)) return !(size_of(value) < kInfinity);
    if (is_nan(truth)) return is_nan(value);
    // An exact float also has the right sign of zero, which its reciprocal shows.
    if (std::is_same_v<Truth, float> && value == 0 && truth == 0) return 1 / value == 1 / truth;
    return value == truth;
  }

  [[nodiscard]] constexpr double error_of(double value, double truth, std::int64_t index) const {
    const double difference = size_of(value - truth);
    if (std::is_integral_v<T>) return difference;
    const double own =
        comparison.magnitudes == nullptr ? size_of(truth) : comparison.magnitudes[source(index)];
    const double magnitude = std::max(own, comparison.tolerance.least_magnitude);
    if (!(difference < kInfinity) || magnitude == 0) return kInfinity;
    // Below the least normal float, rounding errors stop shrinking with the value.
    return difference / std::max(magnitude, double{std::numeric_limits<float>::min()});
  }
};

/// Returns `function(judge)` for the judge that fits the comparison's types.
template <class Function>
auto with_judge(const Comparison& comparison, Function function) {
  if (comparison.rounded) return function(Judge<float, double>{comparison});
  return with_element_type(comparison.extent.type,
                           [&]<class T>(T) { return function(Judge<T, T>{comparison}); });
}

}  // namespace stencils::harness
