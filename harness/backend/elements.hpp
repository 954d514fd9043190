#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "stencils/problem.hpp"

// What is done to one element, written once for the host's loops and for the device's.
namespace stencils::harness {

/// Returns `function(T{})` for the C++ type of an element.
template <class Function>
auto with_element_type(ElementType type, Function function) {
  if (type == ElementType::u8) return function(std::uint8_t{});
  if (type == ElementType::u16) return function(std::uint16_t{});
  if (type == ElementType::i32) return function(std::int32_t{});
  return function(float{});
}

/// The type and size of a dense array. Dimensions beyond the first all count as rows.
struct Extent {
  ElementType type = ElementType::f32;
  std::int64_t width = 0;
  std::int64_t height = 0;
  int channels = 1;

  [[nodiscard]] constexpr std::int64_t row_elements() const { return width * channels; }
  [[nodiscard]] constexpr std::int64_t elements() const { return row_elements() * height; }
  [[nodiscard]] constexpr std::size_t bytes() const { return elements() * element_bytes(type); }

  friend constexpr bool operator==(const Extent&, const Extent&) = default;
};

/// SplitMix64's output for a seed and a position.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t position) {
  std::uint64_t bits = seed * 0xd1342543de82ef95 + (position + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

enum class Texture : std::uint8_t {
  /// Independent values: integers of the whole range, floats from -2 to 2.
  noise,
  /// Non-negative noise on plateaus of many sizes. A wide mean of plain noise is nearly constant,
  /// and would hide a wrong window; this one's varies at every radius.
  terrain,
};

/// Makes an input from integer arithmetic alone, so that host and device get the same bits.
struct Generator {
  Extent extent;
  Texture texture = Texture::noise;
  std::uint64_t seed = 0;

  template <class T>
  [[nodiscard]] constexpr T at(std::int64_t index) const {
    const auto noise = static_cast<std::uint32_t>(random_bits(seed, index));
    const std::uint32_t bits = texture == Texture::noise ? noise : noise / 4 + plateaus(index);
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits >> (32 - 8 * sizeof(T)));
    } else if (texture == Texture::noise) {
      return static_cast<float>(static_cast<std::int32_t>(bits)) * 0x1p-30F;
    } else {
      return static_cast<float>(bits) * 0x1p-32F;
    }
  }

  friend constexpr bool operator==(const Generator&, const Generator&) = default;

 private:
  /// The sum of three levels below 2^30, constant on squares of 8, 64 and 512 elements a side.
  [[nodiscard]] constexpr std::uint32_t plateaus(std::int64_t index) const {
    const std::uint64_t y = index / extent.row_elements();
    const std::uint64_t x = index % extent.row_elements();
    std::uint64_t sum = 0;
    for (unsigned shift = 3; shift <= 9; shift += 3) {
      sum += random_bits(seed + shift, ((y >> shift) << 32U) + (x >> shift)) >> 34U;
    }
    return static_cast<std::uint32_t>(sum);
  }
};

/// One word's share of a checksum, which is the sum of them all.
constexpr std::uint64_t checksum_term(std::uint64_t word, std::int64_t index) {
  return random_bits(word, index);
}

}  // namespace stencils::harness
