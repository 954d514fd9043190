// Pixels as they are packed in 32-bit words.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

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
  if constexpr (kPerWord<T> == 1) {
#pragma unroll
    for (int i = 0; i <= kCount; ++i) words[i] = (offset & 8) != 0 ? words[i + 2] : words[i];
#pragma unroll
    for (int i = 0; i < kCount; ++i) shifted[i] = (offset & 4) != 0 ? words[i + 1] : words[i];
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

/// How many bytes `pointer` lies past a multiple of `alignment`, a power of two.
__device__ __forceinline__ int misalignment(const void* pointer, int alignment) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(pointer) & (alignment - 1));
}

/// The aligned `Unit` in which `pointer` lies.
template <class Unit>
__device__ __forceinline__ const Unit* unit_holding(const void* pointer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const Unit*>(reinterpret_cast<std::uintptr_t>(pointer) &
                                       ~(sizeof(Unit) - 1));
}

/// How many elements lie between `pointer` and the next aligned vector.
template <class T>
__device__ __forceinline__ int elements_before_vector(const T* pointer) {
  return (-misalignment(pointer, kVectorBytes) & (kVectorBytes - 1)) / int{sizeof(T)};
}

/// The `To` that starts `bytes` after `pointer`.
template <class To>
__device__ __forceinline__ const To* at_byte(const void* pointer, std::int64_t bytes) {
  return reinterpret_cast<const To*>(static_cast<const char*>(pointer) + bytes);
}

template <class To>
__device__ __forceinline__ To* at_byte(void* pointer, std::int64_t bytes) {
  return reinterpret_cast<To*>(static_cast<char*>(pointer) + bytes);
}

/// Whether `row_after` can step by so many bytes.
constexpr bool is_short_step(std::int64_t bytes) {
  return bytes == static_cast<int>(bytes);
}

/// The address `rows` steps after `first`, in one instruction.
template <class T>
__device__ __forceinline__ T* row_after(T* first, int rows, int step_bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  T* const row =
      reinterpret_cast<T*>(multiply_add(step_bytes, rows, reinterpret_cast<std::int64_t>(first)));
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(row));
#endif
  return row;
}

/// Returns `row` and moves it on by `pitch_bytes`, in the two instructions of one addition. Left
/// to itself, the compiler multiplies out each row's address.
template <class T>
__device__ __forceinline__ T* take_row(T*& row, std::int64_t pitch_bytes) {
  T* const taken = row;
  row = reinterpret_cast<T*>(  // NOLINT(performance-no-int-to-ptr)
      unhoistable(reinterpret_cast<std::uintptr_t>(row) + pitch_bytes));
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(taken));
#endif
  return taken;
}

}  // namespace stencils
