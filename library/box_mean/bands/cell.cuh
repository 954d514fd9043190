#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/words.cuh"
#include "stencils/image_view.hpp"

namespace stencils::bands {

/// The addresses from which a cell can be read as aligned vectors. These may take in bytes from
/// between the image's rows, but none from before its first pixel or after its last.
class Span {
 public:
  template <class T>
  __device__ __forceinline__ explicit Span(ImageView<const T> image)
      : first_(reinterpret_cast<std::uintptr_t>(image.data) + kVectorBytes),
        end_(reinterpret_cast<std::uintptr_t>(image.row(image.height - 1) + image.row_elements())) {
  }

  /// Whether it holds all cells that start in the `bytes` from `pointer` on.
  [[nodiscard]] __device__ __forceinline__ bool holds(const void* pointer, int bytes = 0) const {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    return address >= first_ && address + bytes + 2 * kVectorBytes <= end_;
  }

 private:
  std::uintptr_t first_;
  std::uintptr_t end_;
};

/// 16 bytes from anywhere in a row, or zeros. Loading and reading are apart, so that many loads can
/// be in flight.
template <class T, bool kAligned = false>
class Cell {
 public:
  static constexpr int kElements = kVectorWords * kPerWord<T>;

  __device__ __forceinline__ void load(const T* first) {
    offset_ = kAligned ? 0 : misalignment(first, kVectorBytes);
    low_ = __ldg(at_byte<uint4>(first, -offset_));
    if (offset_ != 0) high_ = __ldg(at_byte<uint4>(first, -offset_) + 1);
  }

  /// Loads element `i` from `row[source(i)]`, or nothing where that index is negative.
  template <class Source>
  __device__ __forceinline__ void gather(const T* row, Source source) {
    // A loop, as this is rare and would otherwise outweigh the kernel's code.
#pragma unroll 1
    for (int i = 0; i < kElements; ++i) {
      const int index = source(i);
      Word value = 0;
      if constexpr (kPerWord<T> == 1) {
        if (index >= 0) value = __float_as_uint(__ldg(row + index));
        low_ = {low_.y, low_.z, low_.w, value};
      } else {
        constexpr int kBits = 8 * sizeof(T);
        if (index >= 0) value = __ldg(row + index);
        low_ = {__funnelshift_r(low_.x, low_.y, kBits), __funnelshift_r(low_.y, low_.z, kBits),
                __funnelshift_r(low_.z, low_.w, kBits), __funnelshift_r(low_.w, value, kBits)};
      }
    }
  }

  __device__ __forceinline__ void read(Word (&words)[kVectorWords]) const {
    Word both[] = {low_.x, low_.y, low_.z, low_.w, high_.x, high_.y, high_.z, high_.w};
#pragma unroll
    for (int i = 0; i < kVectorWords; ++i) words[i] = both[i];
    if (offset_ != 0) shift_bytes<T>(both, offset_, words);
  }

 private:
  uint4 low_ = {};
  uint4 high_ = {};
  int offset_ = 0;
};

}  // namespace stencils::bands
