// Rows move as aligned 16-byte vectors, wherever they start. All lanes of a warp are in one row,
// so they share its misalignment.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/strips/strip.cuh"

namespace stencils::strips {

/// Reads `kCount` words, 1 to 4, from an address that is aligned to the next power of two.
template <int kCount>
__device__ __forceinline__ void load_words(const void* address, Word* words) {
  if constexpr (kCount == 1) {
    words[0] = __ldg(static_cast<const Word*>(address));
  } else if constexpr (kCount == 2) {
    const uint2 pair = __ldg(static_cast<const uint2*>(address));
    words[0] = pair.x;
    words[1] = pair.y;
  } else {
    const uint4 vector = __ldg(static_cast<const uint4*>(address));
    words[0] = vector.x;
    words[1] = vector.y;
    words[2] = vector.z;
    words[3] = vector.w;
  }
}

/// A thread's vector of one row with the halo on both sides, which its neighbours load too: L1
/// serves the overlap. Loading and reading are apart, so that many loads can be in flight.
template <class Shape>
class LoadedRow {
  using T = typename Shape::Pixel;
  static constexpr int kSide = Shape::kHaloWords <= 2 ? Shape::kHaloWords  //
                                                      : round_up(Shape::kHaloWords, kVectorWords);
  static constexpr int kLoaded =
      Shape::kAligned ? kVectorWords + 2 * kSide
                      : round_up(Shape::kWords + (kPerWord<T> == 1 ? 3 : 4), kVectorWords);

 public:
  __device__ __forceinline__ void load(const T* vector) {
    if constexpr (Shape::kAligned) {
      constexpr int kPiece = kSide < kVectorWords ? kSide : kVectorWords;
      load_words<kVectorWords>(vector, words_ + kSide);
#pragma unroll
      for (int i = 0; i < kSide; i += kPiece) {
        load_words<kPiece>(at_byte<char>(vector, (i - kSide) * kWordBytes), words_ + i);
        load_words<kPiece>(at_byte<char>(vector, kVectorBytes + i * kWordBytes),
                           words_ + kSide + kVectorWords + i);
      }
    } else {
      const char* first = at_byte<char>(vector, -Shape::kHaloWords * kWordBytes);
      offset_ = misalignment(first, kVectorBytes);
#pragma unroll
      for (int i = 0; i < kLoaded; i += kVectorWords) {
        load_words<kVectorWords>(first - offset_ + i * kWordBytes, words_ + i);
      }
    }
  }

  __device__ __forceinline__ void read(Word (&words)[Shape::kWords]) {
    if constexpr (Shape::kAligned) {
#pragma unroll
      for (int i = 0; i < Shape::kWords; ++i) words[i] = words_[kSide - Shape::kHaloWords + i];
    } else {
      shift_bytes<T>(words_, offset_, words);
    }
  }

 private:
  Word words_[kLoaded];
  int offset_ = 0;
};

/// Writes the aligned vector that starts within the thread's own. The whole warp must call it.
template <class Shape, class T>
__device__ __forceinline__ void store_vector(T* vector, Word (&words)[kVectorWords], bool stores) {
  if constexpr (!Shape::kAligned) {
    Word both[2 * kVectorWords];
#pragma unroll
    for (int i = 0; i < kVectorWords; ++i) {
      both[i] = words[i];
      both[kVectorWords + i] = __shfl_down_sync(kAllLanes, words[i], 1);
    }
    const int shift = elements_before_vector(vector);
    shift_bytes<T>(both, shift * static_cast<int>(sizeof(T)), words);
    vector += shift;
  }
  store_if(stores, reinterpret_cast<uint4*>(vector), uint4{words[0], words[1], words[2], words[3]});
}

}  // namespace stencils::strips
