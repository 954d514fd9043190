#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "reference/box_mean.hpp"
#include "stencils/stencils.hpp"

namespace stencils {

/// A random `u8` image and its true mean.
struct BlurProblem {
  using Pixels = std::vector<std::uint8_t>;

  BlurProblem(std::int64_t image_width, std::int64_t image_height, const BoxMeanOptions& blur,
              unsigned seed)
      : width(image_width),
        height(image_height),
        options(blur),
        input(width * height),
        expected(input.size()) {
    // Noise on a slope, since the mean of noise alone is the same in every large window.
    std::minstd_rand random(seed + 1);
    for (std::int64_t i = 0; i < width * height; ++i) {
      input[i] = i % width * 128 / width + i / width * 64 / height + random() % 32 + seed % 32;
    }
    reference::box_mean<std::uint8_t>(view(input.data()), view(expected.data()), options);
  }

  [[nodiscard]] ImageView<std::uint8_t> view(std::uint8_t* pixels) const {
    return dense_view(pixels, width, height);
  }

  std::int64_t width;
  std::int64_t height;
  BoxMeanOptions options;
  Pixels input;
  Pixels expected;
};

}  // namespace stencils
