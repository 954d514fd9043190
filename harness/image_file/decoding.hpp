#pragma once

#include <fmt/format.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "harness/image_file/image_file.hpp"
#include "stencils/error.hpp"

// What the formats share.
namespace stencils::image_file {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
  throw InvalidArgument(fmt::format(cause, std::forward<Args>(args)...));
}

/// A piece of a file, made short and printable for a message.
std::string excerpt(std::string_view text);

/// The unsigned number that up to 8 bytes spell.
std::uint64_t to_number(std::string_view bytes, std::endian order);

/// An image of this shape with no pixels yet. Refuses one that is empty or above `kMaxBytes`, so
/// that later arithmetic on its size cannot overflow.
Image declare_image(ElementType type, std::uint64_t width, std::uint64_t height, int channels);

std::size_t sample_count(const Image& image);
std::size_t row_bytes(const Image& image);

/// Row `y`, added if need be. Memory is thus only touched as far as a file proves to be sound.
std::span<std::byte> grow_to_row(Image& image, std::int64_t y);

/// Converts samples of `sample_bytes` each between the host's byte order and `order`.
void convert_byte_order(std::span<std::byte> samples, int sample_bytes, std::endian order);

/// Appends the image's samples to a file.
void append_samples(std::string& file, const Image& image, std::endian order);

/// Adds a notice unless `rest`, the bytes that follow an image in its file, is empty.
void notice_unread_bytes(Loaded& loaded, std::string_view rest);

}  // namespace stencils::image_file
