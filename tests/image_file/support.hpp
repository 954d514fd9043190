#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "harness/image_file/image_file.hpp"
#include "tests/messages.hpp"

namespace stencils::image_file {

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

/// One a line.
inline std::string notices(const Loaded& loaded) {
  std::string text;
  for (const std::string& notice : loaded.notices) text += notice + '\n';
  return text;
}

inline std::string refusal(std::string_view file) {
  return refusal_of([&] { decode(file); });
}

}  // namespace stencils::image_file
