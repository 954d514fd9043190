// Rows move as aligned 16-byte vectors, wherever they start. All lanes of a warp are in one row,
// so they share its misalignment.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/strips/strip.cuh"

namespace stencils::strips {

/// A thread's vector of one row. Loading and reading are apart, so that many loads can be in
/// flight.
template <class Shape>
class LoadedRow {
  using T = typename Shape::Pixel;
  static constexpr int kVectors = Shape::kAligned ? 1 : 2;

 public:
  __device__ __forceinline__ void load(const T* vector) {
    const auto* first = at_byte<uint4>(vector, 0);
    if constexpr (!Shape::kAligned) {
      offset_ = misalignment(vector, kVectorBytes);
      first = unit_holding<uint4>(vector);
    }
#pragma unroll
    for (int i = 0; i < kVectors; ++i) {
      const uint4 loaded = __ldg(first + i);
      Word* const to = words_ + i * kVectorWords;
      to[0] = loaded.x;
      to[1] = loaded.y;
      to[2] = loaded.z;
      to[3] = loaded.w;
    }
  }

  __device__ __forceinline__ void read(Word (&words)[kVectorWords]) {
    if constexpr (Shape::kAligned) {
#pragma unroll
      for (int i = 0; i < kVectorWords; ++i) words[i] = words_[i];
    } else {
      // No shift of whole words reaches the last.
      if constexpr (kPerWord<T> == 1) words_[6] = keeping_alive(words_[6], words_[7]);
      shift_bytes<T>(words_, offset_, words);
    }
  }

 private:
  Word words_[kVectors * kVectorWords];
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
