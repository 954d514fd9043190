// Pixels as they are packed in 32-bit words.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "library/box_mean/pixel_types.hpp"
#include "library/device/addresses.cuh"
#include "library/device/intrinsics.cuh"

namespace stencils {

using Word = std::uint32_t;

inline constexpr int kWordBytes = sizeof(Word);
/// The widest access of one thread.
inline constexpr int kVectorBytes = 16;
inline constexpr int kVectorWords = kVectorBytes / kWordBytes;

template <class T>
inline constexpr int kPerWord = kWordBytes / static_cast<int>(sizeof(T));

/// One word from `kPerWord<T>` values, each of which holds its pixel from byte `kByte` on.
template <class T, int kByte = 0>
__device__ __forceinline__ Word pack(const Word* values) {
  if constexpr (kPerWord<T> == 4) {
    constexpr Word kPair = 0x40 + 0x11 * kByte;
    return __byte_perm(__byte_perm(values[0], values[1], kPair),
                       __byte_perm(values[2], values[3], kPair), 0x5410);
  } else if constexpr (kPerWord<T> == 2) {
    return __byte_perm(values[0], values[1], 0x5410 + 0x1111 * kByte);
  } else {
    return values[0];
  }
}

/// The same for a whole vector.
template <class T, int kByte = 0>
__device__ __forceinline__ void pack_vector(const Word* values, Word (&words)[kVectorWords]) {
#pragma unroll
  for (int i = 0; i < kVectorWords; ++i) words[i] = pack<T, kByte>(values + i * kPerWord<T>);
}

/// A pixel through the read-only path.
template <class T>
__device__ __forceinline__ T load_pixel(const T* pixel) {
  if constexpr (kIsHalf<T>) {
    return detail::same_bits<T>(__ldg(&pixel->bits));
  } else {
    return __ldg(pixel);
  }
}

/// The bits of a pixel, in the low end of a word.
template <class T>
__device__ __forceinline__ Word bits_of(T pixel) {
  if constexpr (kIsHalf<T>) {
    return pixel.bits;
  } else if constexpr (kIsFloat<T>) {
    return __float_as_uint(pixel);
  } else {
    return pixel;
  }
}

/// One word from `kPerWord<T>` floats, which are rounded to pixels.
template <class T>
__device__ __forceinline__ Word pack_floats(const float* values) {
  Word word = 0;
  if constexpr (!kIsHalf<T>) {
    word = __float_as_uint(values[0]);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  } else if constexpr (std::is_same_v<T, Half>) {
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(values[0]), "f"(values[1]));
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(values[0]), "f"(values[1]));
#endif
  } else {
    const Word pixels[] = {bits_of(static_cast<T>(values[0])), bits_of(static_cast<T>(values[1]))};
    word = pack<T>(pixels);
  }
  return word;
}

/// Pixel `index` of those that `words` hold.
template <class T>
__device__ __forceinline__ T pixel_in(const Word* words, int index) {
  const Word bits = words[index / kPerWord<T>] >> index % kPerWord<T> * 8 * sizeof(T);
  if constexpr (kIsHalf<T>) {
    return detail::same_bits<T>(static_cast<std::uint16_t>(bits));
  } else if constexpr (kIsFloat<T>) {
    return __uint_as_float(bits);
  } else {
    return static_cast<T>(bits);
  }
}

/// What `add_pixels` does with its second word: a signed byte for each of the two.
enum class Second : std::uint16_t { add = 0x0101, ignore = 0x0001, subtract = 0xff01 };

/// Adds the integer pixels of two words to the sums of their columns. Interleaving the words lets
/// one dot product unpack and add both pixels of a column.
template <class T>
__device__ __forceinline__ void add_pixels(std::uint32_t* sums, Word first, Second operation,
                                           Word second) {
  const auto weights = static_cast<Word>(operation);
  if constexpr (kPerWord<T> == 4) {
    const Word low = __byte_perm(first, second, 0x5140);
    const Word high = __byte_perm(first, second, 0x7362);
    sums[0] = dot_bytes(low, weights, sums[0]);
    sums[1] = dot_bytes(low, weights << 16, sums[1]);
    sums[2] = dot_bytes(high, weights, sums[2]);
    sums[3] = dot_bytes(high, weights << 16, sums[3]);
  } else {
    sums[0] = dot_halves(__byte_perm(first, second, 0x5410), weights, sums[0]);
    sums[1] = dot_halves(__byte_perm(first, second, 0x7632), weights, sums[1]);
  }
}

/// `shifted` is `words` from byte `offset` on, which is less than a vector and the same for the
/// whole warp.
template <class T, int kCount, int kAvailable>
__device__ __forceinline__ void shift_bytes(Word (&words)[kAvailable], int offset,
                                            Word (&shifted)[kCount]) {
  static_assert(kAvailable >= kCount + (kPerWord<T> == 1 ? 3 : 4));
  if constexpr (kIsFloat<T>) {
    // A branch would keep the loads of later rows from starting.
    constexpr int kWhole = kCount + kPerWord<T> - 1;
#pragma unroll
    for (int i = 0; i <= kWhole; ++i) words[i] = (offset & 8) != 0 ? words[i + 2] : words[i];
#pragma unroll
    for (int i = 0; i < kWhole; ++i) words[i] = (offset & 4) != 0 ? words[i + 1] : words[i];
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      shifted[i] = kIsHalf<T> ? __funnelshift_r(words[i], words[i + 1], 8 * offset) : words[i];
    }
  } else {
    // In a branch, the shift of the bytes moves the words as well.
    const auto shift_from = [&](int first) {
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        shifted[i] =
            unhoistable(__funnelshift_r(words[first + i], words[first + i + 1], 8 * offset));
      }
    };
    if ((offset & 8) != 0) {
      (offset & 4) != 0 ? shift_from(3) : shift_from(2);
    } else {
      (offset & 4) != 0 ? shift_from(1) : shift_from(0);
    }
  }
}

/// How many elements lie between `pointer` and the next aligned vector.
template <class T>
__device__ __forceinline__ int elements_before_vector(const T* pointer) {
  return (-misalignment(pointer, kVectorBytes) & (kVectorBytes - 1)) / int{sizeof(T)};
}

}  // namespace stencils
