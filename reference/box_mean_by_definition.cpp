#include <algorithm>
#include <cstdint>

#include "reference/box_mean.hpp"
#include "reference/window.hpp"

namespace stencils::reference {
namespace {

template <class T>
Mean<T> mean_at(ImageView<const T> in, std::int64_t x, std::int64_t y, int channel,
                const BoxMeanOptions& options) {
  const Border border = options.border;
  // Under `valid` nothing counts beyond one image's length, and the radius has no limit.
  const std::int64_t rx = border == Border::valid ? std::min(options.radius.x, in.width)  //
                                                  : options.radius.x;
  const std::int64_t ry = border == Border::valid ? std::min(options.radius.y, in.height)  //
                                                  : options.radius.y;
  Sum<T> sum = 0;
  std::int64_t count = 0;
  for (std::int64_t dy = -ry; dy <= ry; ++dy) {
    const auto row = pixel_at(y + dy, in.height, border);
    for (std::int64_t dx = -rx; dx <= rx; ++dx) {
      const auto column = pixel_at(x + dx, in.width, border);
      if (row && column) sum += in.row(*row)[*column * in.channels + channel];
      if ((row && column) || border == Border::zero) ++count;
    }
  }
  return mean_of<T>(sum, count, options.rounding);
}

}  // namespace

template <class T>
void box_mean_by_definition(ImageView<const T> in, ImageView<Mean<T>> out,
                            const BoxMeanOptions& options) {
  for (std::int64_t y = 0; y < in.height; ++y) {
    for (std::int64_t x = 0; x < in.width; ++x) {
      for (int channel = 0; channel < in.channels; ++channel) {
        out.row(y)[x * in.channels + channel] = mean_at(in, x, y, channel, options);
      }
    }
  }
}

template void box_mean_by_definition(ImageView<const std::uint8_t>, ImageView<std::uint8_t>,
                                     const BoxMeanOptions&);
template void box_mean_by_definition(ImageView<const std::uint16_t>, ImageView<std::uint16_t>,
                                     const BoxMeanOptions&);
template void box_mean_by_definition(ImageView<const float>, ImageView<double>,
                                     const BoxMeanOptions&);

}  // namespace stencils::reference
