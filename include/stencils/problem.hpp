#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "stencils/box_mean_options.hpp"

namespace stencils {

enum class ElementType : std::uint8_t { u8, u16, i32, f32 };

constexpr int element_bytes(ElementType type) {
  if (type == ElementType::u8) return 1;
  return type == ElementType::u16 ? 2 : 4;
}

/// What a box mean computes, apart from where its pixels lie.
struct BoxMeanProblem {
  ElementType type = ElementType::f32;
  std::int64_t width = 0;
  std::int64_t height = 0;
  int channels = 1;
  BoxMeanOptions options;

  [[nodiscard]] constexpr std::int64_t elements() const { return width * height * channels; }

  friend constexpr bool operator==(const BoxMeanProblem&, const BoxMeanProblem&) = default;
};

/// What an elementwise product computes, apart from where its arrays lie.
struct ProductProblem {
  ElementType type = ElementType::i32;
  /// The fastest-varying dimension comes first.
  std::vector<std::int64_t> shape;
  int operands = 2;

  [[nodiscard]] std::int64_t elements() const {
    return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
  }

  friend bool operator==(const ProductProblem&, const ProductProblem&) = default;
};

}  // namespace stencils
