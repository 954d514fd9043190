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
        late_(kShifts ? address & (kWordBytes - 1) : 0),
        first_(address - late_),
        address_(first_) {}

  /// Takes a run that is not the last.
  __device__ __forceinline__ void put(const Run& means) {
    if constexpr (Format::kOwnsPixels) {
      Word run[kWords];
      pack_run(means, run);
#pragma unroll
      for (int i = 0; i < kWords; ++i) put_word(i, shifted(run, i));
      carried_ = run[kWords - 1];
    } else {
      put_pixels(means, kRun);
    }
    address_ += kRun * step_;
  }

  /// Takes the last run, which has so many `pixels`.
  __device__ __forceinline__ void finish(const Run& means, int pixels) {
    if constexpr (!kShifts) {
      put_pixels(means, pixels);
    } else {
      Word run[kWords];
      pack_run(means, run);
      const int end = late_ + pixels * Format::kOwnChannels * kBytes;
      Word tail = shifted(run, kWords);
#pragma unroll
      for (int i = kWords - 1; i >= 0; --i) {
        if (end < (i + 1) * kWordBytes) {
          tail = shifted(run, i);
        } else {
          put_word(i, shifted(run, i));
        }
      }
      const int last = address_ + (end & -kWordBytes);
      const bool is_one_word = last == first_;
      put_part(last, tail, is_one_word ? late_ : 0, end & (kWordBytes - 1));
      if (!is_one_word) put_part(first_, head_, late_, kWordBytes);
    }
  }

 private:
  static constexpr int kWords = kRun * Format::kOwnChannels / kPerWord<T>;
  static constexpr int kBytes = sizeof(T);
  static constexpr bool kShifts = Format::kOwnsPixels && kBytes < kWordBytes;
  using Bits = std::conditional_t<kBytes == 1, std::uint8_t,
                                  std::conditional_t<kBytes == 2, std::uint16_t, Word>>;

  [[nodiscard]] __device__ __forceinline__ Word shifted(const Word (&run)[kWords], int i) const {
    return __funnelshift_l(i == 0 ? carried_ : run[i - 1], i == kWords ? 0 : run[i], 8 * late_);
  }

  /// The segment's first is kept for the end.
  __device__ __forceinline__ void put_word(int i, Word word) {
    if (kShifts && i == 0 && address_ == first_) {
      head_ = word;
    } else {
      at_address<Word>(address_, i) = word;
    }
  }

  __device__ __forceinline__ void put_pixels(const Run& means, int pixels) const {
    // Halves are converted fastest in pairs.
    Word run[kWords];
    if constexpr (kIsFloat<T>) pack_run(means, run);
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      Bits pixel = 0;
      if constexpr (kIsFloat<T>) {
        pixel = pixel_in<Bits>(run, i);
      } else {
        pixel = static_cast<Bits>(means[i] >> 8 * kQuotientByte<T>);
      }
      if (i == 0 || i < pixels) at_address<Bits>(address_ + i * step_) = pixel;
    }
  }

  static __device__ __forceinline__ void pack_run(const Run& means, Word (&run)[kWords]) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) run[i] = word_of<T>(means + i * kPerWord<T>);
  }

  static __device__ __forceinline__ void put_part(int address, Word word, int begin, int end) {
#pragma unroll
    for (int i = 0; i < kPerWord<T>; ++i) {
      if (i * kBytes >= begin && i * kBytes < end) {
        at_address<Bits>(address, i) = pixel_in<Bits>(&word, i);
      }
    }
  }

  int step_;
  /// The bytes of its first word that lie before the segment, and that word's address.
  int late_;
  int first_;
  int address_;
  Word carried_ = 0;
  Word head_ = 0;
};

}  // namespace stencils::panels
