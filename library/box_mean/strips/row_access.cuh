// Rows move as aligned 16-byte vectors, wherever they start. All lanes of a warp are in one row,
// so they share its misalignment.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/strips/strip.cuh"

namespace stencils::strips {

/// Words are loaded 1, 2 or 4 at a time, so a count may have to grow by one.
constexpr int loadable(int words) {
  return words % kVectorWords == 3 ? words + 1 : words;
}

/// Reads 0, 1, 2 or 4 words from an address that is aligned to their size.
template <int kCount>
__device__ __forceinline__ void load_words([[maybe_unused]] const Word* address,
                                           [[maybe_unused]] Word* words) {
  if constexpr (kCount == 1) {
    words[0] = __ldg(address);
  } else if constexpr (kCount == 2) {
    const uint2 pair = __ldg(reinterpret_cast<const uint2*>(address));
    words[0] = pair.x;
    words[1] = pair.y;
  } else if constexpr (kCount == kVectorWords) {
    const uint4 vector = __ldg(reinterpret_cast<const uint4*>(address));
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
  /// The words needed before the first aligned vector that is loaded whole, and from there on.
  static constexpr int kBefore = Shape::kAligned ? Shape::kHaloWords % kVectorWords : 0;
  static constexpr int kAfter =
      Shape::kAligned ? Shape::kWords - kBefore : Shape::kWords + (kPerWord<T> == 1 ? 3 : 4);
  /// The last unaligned word is seldom used, and loaded alone it would be loaded late.
  static constexpr int kLoadedAfter =
      !Shape::kAligned && kAfter % 2 != 0 ? round_up(kAfter, kVectorWords) : loadable(kAfter);
  static constexpr int kLoaded = loadable(kBefore) + kLoadedAfter;

 public:
  __device__ __forceinline__ void load(const T* vector) {
    const Word* first = at_byte<Word>(vector, (kBefore - Shape::kHaloWords) * kWordBytes);
    if constexpr (!Shape::kAligned) {
      offset_ = misalignment(first, kVectorBytes);
      first = reinterpret_cast<const Word*>(unit_holding<uint4>(first));
    }
    constexpr int kWhole = kLoadedAfter / kVectorWords * kVectorWords;
    Word* const after = words_ + loadable(kBefore);
    load_words<loadable(kBefore)>(first - loadable(kBefore), words_);
#pragma unroll
    for (int i = 0; i < kWhole; i += kVectorWords) load_words<kVectorWords>(first + i, after + i);
    load_words<kLoadedAfter - kWhole>(first + kWhole, after + kWhole);
  }

  __device__ __forceinline__ void read(Word (&words)[Shape::kWords]) {
    constexpr int kSpareBefore = loadable(kBefore) - kBefore;
    if constexpr (kSpareBefore != 0) words_[1] = keeping_alive(words_[1], words_[0]);
#pragma unroll
    for (int i = kLoaded - 1; i >= kLoaded - (kLoadedAfter - kAfter); --i)
      words_[i - 1] = keeping_alive(words_[i - 1], words_[i]);
    if constexpr (Shape::kAligned) {
#pragma unroll
      for (int i = 0; i < Shape::kWords; ++i) words[i] = words_[kSpareBefore + i];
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
