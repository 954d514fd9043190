#include "harness/image_file/decoding.hpp"

#include <algorithm>

namespace stencils::image_file {

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 24;
  std::string shown;
  for (const char c : text.substr(0, kLongest)) {
    const bool printable = c >= ' ' && c <= '~';
    shown += printable ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(c));
  }
  return fmt::format("'{}{}'", shown, text.size() > kLongest ? "..." : "");
}

std::uint64_t to_number(std::string_view bytes, std::endian order) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char byte = bytes[order == std::endian::big ? i : bytes.size() - 1 - i];
    number = number << 8U | static_cast<std::uint8_t>(byte);
  }
  return number;
}

Image declare_image(ElementType type, std::uint64_t width, std::uint64_t height, int channels) {
  if (width == 0 || height == 0) refuse("the image, {}x{}, has no pixels", width, height);
  if (width > kMaxBytes / element_bytes(type) / channels / height) {
    refuse("the header claims {}x{} pixels, more than the limit of {} GiB", width, height,
           kMaxBytes >> 30U);
  }
  return {type, static_cast<std::int64_t>(width), static_cast<std::int64_t>(height), channels, {}};
}

std::size_t sample_count(const Image& image) {
  return image.width * image.height * image.channels;
}

std::size_t row_bytes(const Image& image) {
  return image.width * image.channels * element_bytes(image.type);
}

std::span<std::byte> grow_to_row(Image& image, std::int64_t y) {
  const std::size_t bytes = row_bytes(image);
  image.pixels.reserve(bytes * image.height);
  image.pixels.resize(std::max(image.pixels.size(), bytes * (y + 1)));
  return std::span(image.pixels).subspan(bytes * y, bytes);
}

void convert_byte_order(std::span<std::byte> samples, int sample_bytes, std::endian order) {
  if (order == std::endian::native || sample_bytes == 1) return;
  for (std::size_t at = 0; at < samples.size(); at += sample_bytes) {
    std::ranges::reverse(samples.subspan(at, sample_bytes));
  }
}

void append_samples(std::string& file, const Image& image, std::endian order) {
  file.append(reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size());
  convert_byte_order(std::as_writable_bytes(std::span(file).last(image.pixels.size())),
                     element_bytes(image.type), order);
}

void notice_unread_bytes(Loaded& loaded, std::string_view rest) {
  if (rest.empty()) return;
  loaded.notices.push_back(fmt::format("ignored {} {} after the first image", rest.size(),
                                       rest.size() == 1 ? "byte" : "bytes"));
}

}  // namespace stencils::image_file
