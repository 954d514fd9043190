#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "stencils/box_mean_options.hpp"
#include "stencils/error.hpp"
#include "stencils/image_view.hpp"
#include "stencils/stream.hpp"

namespace stencils {

/// Enqueues, on `stream` and the current device, the mean of the window around each pixel.
///
/// Both views are in device memory, have one shape and do not overlap; otherwise the call throws
/// `InvalidArgument`. Where a very large window needs scratch memory, it comes from the
/// stream-ordered allocator.
void box_mean(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out,
              const BoxMeanOptions& options, Stream stream = nullptr);
void box_mean(ImageView<const std::uint16_t> in, ImageView<std::uint16_t> out,
              const BoxMeanOptions& options, Stream stream = nullptr);
void box_mean(ImageView<const float> in, ImageView<float> out, const BoxMeanOptions& options,
              Stream stream = nullptr);

/// The same with the caller's scratch memory, of any alignment. This form never allocates.
/// Some large windows that do not need scratch memory are faster with it.
void box_mean(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out,
              const BoxMeanOptions& options, std::span<std::byte> scratch, Stream stream);
void box_mean(ImageView<const std::uint16_t> in, ImageView<std::uint16_t> out,
              const BoxMeanOptions& options, std::span<std::byte> scratch, Stream stream);
void box_mean(ImageView<const float> in, ImageView<float> out, const BoxMeanOptions& options,
              std::span<std::byte> scratch, Stream stream);

/// The scratch memory, often none, with which `box_mean` is fastest on the current device, for any
/// image of this width, height and number of channels. The view's pointer and pitch play no part.
std::size_t box_mean_scratch_bytes(ImageView<const std::uint8_t> in, const BoxMeanOptions& options);
std::size_t box_mean_scratch_bytes(ImageView<const std::uint16_t> in,
                                   const BoxMeanOptions& options);
std::size_t box_mean_scratch_bytes(ImageView<const float> in, const BoxMeanOptions& options);

namespace cpu {

/// The same mean for views in host memory, on OpenMP's threads. Returns when `out` is complete.
void box_mean(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out,
              const BoxMeanOptions& options);
void box_mean(ImageView<const std::uint16_t> in, ImageView<std::uint16_t> out,
              const BoxMeanOptions& options);
void box_mean(ImageView<const float> in, ImageView<float> out, const BoxMeanOptions& options);

}  // namespace cpu
}  // namespace stencils
