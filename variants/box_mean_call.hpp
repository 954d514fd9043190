#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "stencils/image_view.hpp"
#include "stencils/problem.hpp"
#include "variants/variant.hpp"

namespace stencils::variants {

/// A problem with its buffers, which lie in the memory of the variant's processor.
struct BoxMeanCall {
  BoxMeanProblem problem;
  const void* in = nullptr;
  std::int64_t in_pitch = 0;  // in elements
  void* out = nullptr;
  std::int64_t out_pitch = 0;
  std::span<std::byte> scratch = {};  // aligned to 256 bytes
  BlockShape block = {};

  template <class T>
  [[nodiscard]] ImageView<const T> input() const {
    return {static_cast<const T*>(in), problem.width, problem.height, in_pitch, problem.channels};
  }

  template <class T>
  [[nodiscard]] ImageView<T> output() const {
    return {static_cast<T*>(out), problem.width, problem.height, out_pitch, problem.channels};
  }
};

using BoxMeanVariant = Variant<BoxMeanCall>;

/// Returns `function(T{})` for the C++ type of a pixel.
template <class Function>
auto with_pixel_type(ElementType type, Function function) {
  if (type == ElementType::u8) return function(std::uint8_t{});
  if (type == ElementType::u16) return function(std::uint16_t{});
  if (type == ElementType::f32) return function(float{});
  throw InvalidArgument("box_mean takes u8, u16 or f32 pixels");
}

}  // namespace stencils::variants
