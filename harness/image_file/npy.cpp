// NumPy's .npy: an array of HxW or HxWxC.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "harness/image_file/decoding.hpp"
#include "harness/image_file/formats.hpp"
#include "harness/image_file/npy_header.hpp"

namespace stencils::image_file {
namespace {

/// How a file holds its samples, and the type that they become.
struct Storage {
  ElementType type;
  int bytes;
  std::endian order;
};

/// The name by which a NumPy user knows a type such as `i8`.
std::string numpy_name(std::string_view code) {
  constexpr auto kNames = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"b1", "bool"},
      {"i1", "int8"},
      {"i2", "int16"},
      {"i4", "int32"},
      {"i8", "int64"},
      {"u4", "uint32"},
      {"u8", "uint64"},
      {"f2", "float16"},
      {"f16", "longdouble"},
      {"c8", "complex64"},
      {"c16", "complex128"},
      {"O", "Python objects"},
  });
  for (const auto& [known, name] : kNames) {
    if (code == known) return std::string(name);
  }
  return "the dtype " + excerpt(code);
}

Storage parse_descr(std::string_view descr) {
  std::endian order = std::endian::native;
  if (descr.starts_with('<')) order = std::endian::little;
  if (descr.starts_with('>')) order = std::endian::big;
  if (descr.find_first_of("<>=|") == 0) descr.remove_prefix(1);
  if (descr == "u1") return {ElementType::u8, 1, order};
  if (descr == "u2") return {ElementType::u16, 2, order};
  if (descr == "f4") return {ElementType::f32, 4, order};
  if (descr == "f8") return {ElementType::f32, 8, order};
  refuse("the array holds {}; convert it with astype to uint8, uint16 or float32",
         numpy_name(descr));
}

Image declare_array(ElementType type, const std::vector<std::uint64_t>& shape) {
  if (shape.size() != 2 && shape.size() != 3) {
    refuse("the array is {}-dimensional; an image is HxW or HxWxC", shape.size());
  }
  const std::uint64_t channels = shape.size() == 3 ? shape[2] : 1;
  if (channels < 1 || channels > kMaxChannels) {
    refuse("the array is {}x{}x{}; an image is HxW or HxWxC with 1 to 4 channels, which come last",
           shape[0], shape[1], channels);
  }
  return declare_image(type, shape[1], shape[0], static_cast<int>(channels));
}

/// Copies samples of `bytes` each from Fortran order, where y varies fastest, then x.
void copy_from_fortran_order(std::string_view data, std::size_t bytes, Image& image) {
  std::byte* out = image.pixels.data();
  for (std::int64_t y = 0; y < image.height; ++y) {
    for (std::int64_t x = 0; x < image.width; ++x) {
      for (int channel = 0; channel < image.channels; ++channel, out += bytes) {
        std::memcpy(out, &data[((channel * image.width + x) * image.height + y) * bytes], bytes);
      }
    }
  }
}

/// Narrows, in place, pixels that hold doubles.
void narrow_to_float(Loaded& loaded) {
  std::vector<std::byte>& pixels = loaded.image.pixels;
  const std::size_t count = sample_count(loaded.image);
  std::size_t overflows = 0;
  for (std::size_t i = 0; i < count; ++i) {
    double wide = 0;
    std::memcpy(&wide, &pixels[i * sizeof wide], sizeof wide);
    const auto narrow = static_cast<float>(wide);
    if (std::isfinite(wide) && std::isinf(narrow)) ++overflows;
    std::memcpy(&pixels[i * sizeof narrow], &narrow, sizeof narrow);
  }
  pixels.resize(count * sizeof(float));
  pixels.shrink_to_fit();
  loaded.notices.emplace_back("converted float64 to float32");
  if (overflows > 0) {
    loaded.notices.back() += fmt::format(", which made {} of the values infinite", overflows);
  }
}

std::string descr_of(ElementType type) {
  if (type == ElementType::u8) return "|u1";
  if (type == ElementType::u16) return "<u2";
  return type == ElementType::i32 ? "<i4" : "<f4";
}

}  // namespace

Loaded decode_npy(std::string_view file) {
  const NpyHeader header = parse_npy_header(file);
  const Storage storage = parse_descr(header.descr);
  Loaded loaded{declare_array(storage.type, header.shape), {}};
  Image& image = loaded.image;
  const std::size_t bytes = sample_count(image) * storage.bytes;
  if (header.data.size() < bytes) {
    refuse("the file is truncated: the header claims {} bytes of data, but only {} follow", bytes,
           header.data.size());
  }

  image.pixels.resize(bytes);
  if (header.fortran_order) {
    copy_from_fortran_order(header.data, storage.bytes, image);
  } else {
    std::memcpy(image.pixels.data(), header.data.data(), bytes);
  }
  convert_byte_order(image.pixels, storage.bytes, storage.order);
  if (storage.bytes == sizeof(double)) narrow_to_float(loaded);
  notice_unread_bytes(loaded, header.data.substr(bytes));
  return loaded;
}

std::string encode_npy(const Image& image) {
  // As NumPy writes it: version 1.0, padded so that the data start at a multiple of 64 bytes. The
  // longest dictionary that 64-bit sizes can make still fits this one length.
  constexpr std::size_t kDictionaryBytes = 128 - kNpySignature.size() - 4;
  const std::string dictionary = fmt::format(
      "{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", descr_of(image.type),
      image.height, image.width, image.channels == 1 ? "" : fmt::format(", {}", image.channels));
  std::string file(kNpySignature);
  file += {1, 0, kDictionaryBytes, 0};
  file += fmt::format("{:<{}}\n", dictionary, kDictionaryBytes - 1);
  append_samples(file, image, std::endian::little);
  return file;
}

}  // namespace stencils::image_file
