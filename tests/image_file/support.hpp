#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "harness/image_file/image_file.hpp"
#include "stencils/error.hpp"

namespace stencils::image_file {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

template <class T>
Image image_of(std::int64_t width, std::int64_t height, int channels, const std::vector<T>& samples,
               int maxval = 0) {
  constexpr auto kWide = sizeof(T) == 2 ? ElementType::u16 : ElementType::f32;
  Image image{sizeof(T) == 1 ? ElementType::u8 : kWide, width, height, channels, {}, maxval};
  image.pixels.resize(samples.size() * sizeof(T));
  std::memcpy(image.pixels.data(), samples.data(), image.pixels.size());
  return image;
}

inline Image u8_image(int width, int height, int channels, const std::vector<std::uint8_t>& samples,
                      int maxval = 0) {
  return image_of(width, height, channels, samples, maxval);
}

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
inline void PrintTo(const Image& image, std::ostream* out) {
  *out << image.width << 'x' << image.height << 'x' << image.channels << " of "
       << element_bytes(image.type) << " bytes, maxval " << image.maxval << ':';
  for (const std::byte byte : image.pixels) *out << ' ' << std::to_integer<int>(byte);
}

/// The message with which `call` is refused, or "accepted".
template <class Call>
std::string refusal_of(Call call) {
  try {
    call();
  } catch (const InvalidArgument& error) {
    return error.what();
  }
  return "accepted";
}

inline std::string refusal(std::string_view file) {
  return refusal_of([&] { decode(file); });
}

}  // namespace stencils::image_file
