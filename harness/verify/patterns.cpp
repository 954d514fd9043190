#include "harness/verify/patterns.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace stencils::harness {
namespace {

template <class T>
using Limits = std::numeric_limits<T>;

template <class T>
T special_value(std::uint64_t bits) {
  if constexpr (std::is_integral_v<T>) {
    constexpr std::array<T, 6> kValues = {
        0, 1, 2, static_cast<T>(-1), Limits<T>::min(), Limits<T>::max()};
    return kValues.at(bits % kValues.size());
  } else {
    constexpr std::array kValues = {0.0F,
                                    -0.0F,
                                    1.0F,
                                    -3.0F,
                                    1e-20F,
                                    1e20F,
                                    1e-40F,
                                    Limits<T>::infinity(),
                                    Limits<T>::quiet_NaN()};
    return kValues.at(bits % kValues.size());
  }
}

/// The value at `index`, before any single elements are set apart.
template <class T>
T background(Pattern pattern, const Generator& noise, std::int64_t index) {
  constexpr bool kIsFloat = std::is_floating_point_v<T>;
  const std::uint64_t bits = random_bits(noise.seed, index);
  const std::int64_t x = index % noise.extent.row_elements();
  const std::int64_t y = index / noise.extent.row_elements();
  switch (pattern) {
    case Pattern::small_integers: {
      const int size = 1 + static_cast<int>(bits / 2 % 3);
      return static_cast<T>(std::is_signed_v<T> && bits % 2 == 0 ? -size : size);
    }
    // An integer mean hides an impulse on zero. It shows a dip of 1, which tips the truncation.
    case Pattern::impulses:
      return kIsFloat ? 0 : Limits<T>::max() - 1;
    case Pattern::ramp:
      return static_cast<T>(x + 3 * y + static_cast<int>(noise.seed % 16));
    // No binary fraction holds 0.1, so every addition rounds, and in the same direction.
    case Pattern::saturated:
      return kIsFloat ? static_cast<T>(0.1) : Limits<T>::max();
    // Means close to a half, where rounding to nearest tips.
    case Pattern::two_levels:
      return static_cast<T>(100 + bits % 2);
    case Pattern::huge:
      return static_cast<T>(noise.at<T>(index) * (kIsFloat ? 0x1p60 : 1));
    case Pattern::tiny:
      return static_cast<T>(noise.at<T>(index) * 0x1p-60);
    case Pattern::special_values:
      return special_value<T>(bits);
    default:
      return noise.at<T>(index);
  }
}

/// Sets about one element in each window to `value`, so that some windows hold one and some none.
template <class T>
void scatter(std::span<T> values, const Problem& problem, std::uint64_t seed, T value) {
  const Radius reach = problem.reach.value_or(0);
  const auto length = [](std::int64_t radius, std::int64_t size) {
    return std::min(2 * std::min(radius, size) + 1, size);
  };
  const std::size_t window =
      length(reach.x, problem.extent.width) * length(reach.y, problem.extent.height);
  const std::size_t count = std::max<std::size_t>(values.size() / (window + 1), 1);
  for (std::size_t i = 0; i < count; ++i) values[random_bits(~seed, i) % values.size()] = value;
}

template <class T>
void fill(std::span<T> values, const Problem& problem, Pattern pattern, std::uint64_t seed) {
  const Generator noise = {problem.extent, Texture::noise, seed};
  for (std::int64_t i = 0; i < std::ssize(values); ++i)
    values[i] = background<T>(pattern, noise, i);
  if (pattern == Pattern::impulses) {
    scatter<T>(values, problem, seed, std::is_integral_v<T> ? Limits<T>::max() - 2 : 1);
  }
  if constexpr (std::is_floating_point_v<T>) {
    const auto plant = [&](T value) {
      // A sweep from either end meets one first, and has the whole image still to spoil.
      values.front() = values.back() = value;
      if (problem.extent.height > 3) scatter(values, problem, seed, value);
    };
    if (pattern == Pattern::nans) plant(Limits<T>::quiet_NaN());
    if (pattern == Pattern::infinities) plant(Limits<T>::infinity());
    if (pattern == Pattern::outliers) plant(0x1p100F);
  }
}

}  // namespace

std::vector<std::byte> make_input(const Problem& problem, Pattern pattern, std::uint64_t seed) {
  std::vector<std::byte> bytes(problem.extent.bytes());
  with_element_type(problem.extent.type, [&]<class T>(T) {
    fill<T>({reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)}, problem, pattern, seed);
  });
  return bytes;
}

}  // namespace stencils::harness
