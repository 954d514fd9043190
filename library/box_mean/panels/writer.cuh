// A segment's means go to shared memory as aligned words, wherever it starts. Only the words that
// it shares with its neighbours are written a pixel at a time, as are all where other threads make
// the other channels.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/panels/plan.hpp"
#include "library/box_mean/words.cuh"
#include "library/device/shared_address.cuh"

namespace stencils::panels {

/// Where the quotient of integers starts in what a `Divisor` gives.
template <class T>
inline constexpr int kQuotientByte = sizeof(T) == 1 ? 1 : 0;

/// A word of pixels from what a `Divisor` gave.
template <class T>
__device__ __forceinline__ Word word_of(const NarrowSum<T>* means) {
  if constexpr (kIsFloat<T>) {
    return pack_floats<T>(means);
  } else {
    return pack<T, kQuotientByte<T>>(means);
  }
}

template <class Format>
class Writer {
  using T = typename Format::Pixel;
  using Run = NarrowSum<T>[kRun * Format::kOwnChannels];

 public:
  __device__ __forceinline__ Writer(int address, int channels)
      : step_(channels * kBytes),
        late_(Format::kOwnsPixels ? address & (kWordBytes - 1) : 0),
        address_(address - late_) {}

  /// Takes a whole run.
  template <bool kIsFirst>
  __device__ __forceinline__ void put(const Run& means) {
    if constexpr (Format::kOwnsPixels) {
      Word run[kWords];
      pack_run(means, run);
      if constexpr (kIsFirst) put_head(run[0]);
#pragma unroll
      for (int i = kIsFirst ? 1 : 0; i < kWords; ++i)
        at_address<Word>(address_, i) = shifted(run, i);
      carried_ = run[kWords - 1];
    } else {
      put_pixels<kRun>(means, kRun);
    }
    address_ += kRun * step_;
  }

  /// Takes a run of so many `pixels` that is the first and the last.
  __device__ __forceinline__ void put_only(const Run& means, int pixels) {
    if (pixels < kRun) {
      put_pixels<kRun>(means, pixels);
    } else {
      put<true>(means);
      if constexpr (Format::kOwnsPixels) put_tail(__funnelshift_l(carried_, 0, 8 * late_), late_);
    }
  }

  /// Takes the last of several runs, which has up to `kMost` `pixels`.
  template <int kMost>
  __device__ __forceinline__ void finish(const Run& means, int pixels) {
    if constexpr (!Format::kOwnsPixels) {
      put_pixels<kMost>(means, pixels);
    } else {
      Word run[kWords * kMost / kRun];
      pack_run(means, run);
      const int end = late_ + pixels * Format::kOwnChannels * kBytes;
      Word tail = shifted(run, 0);
#pragma unroll
      for (int i = 0; i < kWords * kMost / kRun; ++i) {
        if (end < (i + 1) * kWordBytes) continue;
        at_address<Word>(address_, i) = shifted(run, i);
        tail = shifted(run, i + 1);
      }
      put_tail(tail, end);
    }
  }

 private:
  static constexpr int kWords = kRun * Format::kOwnChannels / kPerWord<T>;
  static constexpr int kBytes = sizeof(T);
  using Bits = std::conditional_t<kBytes == 1, std::uint8_t,
                                  std::conditional_t<kBytes == 2, std::uint16_t, Word>>;

  template <int kCount>
  [[nodiscard]] __device__ __forceinline__ Word shifted(const Word (&run)[kCount], int i) const {
    return __funnelshift_l(i == 0 ? carried_ : run[i - 1], i == kCount ? 0 : run[i], 8 * late_);
  }

  /// What the first aligned word holds of the segment's first `word`.
  __device__ __forceinline__ void put_head(Word word) const {
    if (late_ == 0) at_address<Word>(address_) = word;
    if (kBytes == 1 && (late_ & 1) != 0) at_address<Byte>(address_ + late_) = word;
    if (late_ == 2 || (kBytes == 1 && late_ == 1)) {
      at_address<std::uint16_t>(address_, 1) = word >> (kBytes == 1 ? 8 * (late_ & 1) : 0);
    }
  }

  /// The aligned `word` in which the segment ends, `end` bytes on.
  __device__ __forceinline__ void put_tail(Word word, int end) const {
    if ((end & 2) != 0) at_address<std::uint16_t>(address_ + (end & -kWordBytes)) = word;
    if (kBytes == 1 && (end & 1) != 0) at_address<Byte>(address_ + end - 1) = word >> 8 * (end & 2);
  }

  template <int kMost>
  __device__ __forceinline__ void put_pixels(const Run& means, int pixels) const {
    constexpr int kOwn = Format::kOwnChannels;
    // Halves are converted fastest in pairs.
    Word run[kWords * kMost / kRun];
    if constexpr (kIsFloat<T>) pack_run(means, run);
#pragma unroll
    for (int i = 0; i < kMost * kOwn; ++i) {
      Bits pixel = 0;
      if constexpr (kIsFloat<T>) {
        pixel = pixel_in<Bits>(run, i);
      } else {
        pixel = static_cast<Bits>(means[i] >> 8 * kQuotientByte<T>);
      }
      if (i < kOwn || i / kOwn < pixels) {
        at_address<Bits>(address_ + late_ + i / kOwn * step_, i % kOwn) = pixel;
      }
    }
  }

  template <int kCount>
  static __device__ __forceinline__ void pack_run(const Run& means, Word (&run)[kCount]) {
#pragma unroll
    for (int i = 0; i < kCount; ++i) run[i] = word_of<T>(means + i * kPerWord<T>);
  }

  int step_;
  /// The bytes of its first word that lie before the segment, and the address of the next word.
  int late_;
  int address_;
  Word carried_ = 0;
};

}  // namespace stencils::panels
