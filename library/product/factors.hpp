#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

namespace stencils {

/// Wraps modulo 2^32, which signed multiplication does not promise.
constexpr std::int32_t times(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) * static_cast<std::uint32_t>(b));
}

constexpr float times(float a, float b) {
  return a * b;
}

template <class T>
constexpr T times(T a, T b, T c) {
  return times(times(a, b), c);
}

/// `times` as a function object.
struct Times {
  template <class... Factors>
  constexpr auto operator()(Factors... factors) const {
    return times(factors...);
  }
};

/// Throws `InvalidArgument`, with the cause, unless `out` can take the product of `operands`.
/// Defined for `i32` and `f32`.
template <class T>
void validate_product(std::initializer_list<std::span<const T>> operands, std::span<const T> out);

}  // namespace stencils
