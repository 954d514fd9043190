// The sums of a run's windows, from a line of the tile.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/panels/arguments.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::panels {

/// A column's sum as the tile holds it.
template <class T>
using Column = std::conditional_t<sizeof(T) == 1, std::uint16_t, NarrowSum<T>>;

/// For columns that come two in a word. Two neighbouring windows start from the same whole words.
/// At an odd radius each adds a half, and at an even one each drops a half:
///
///     words       . a | b c | d .        a b | c d | e f
///     window 0      a   b c              a b   c d   e
///     window 1          b c   d            b   c d   e f
template <int kRadius>
__device__ __forceinline__ void sum_pairs(const Word* words, Word (&sums)[kRun]) {
  constexpr bool kAdds = kRadius % 2 != 0;
  constexpr int kFirst = kAdds ? 1 : 0;
  constexpr int kWhole = kRadius | 1;
  constexpr Word kLow = kAdds ? 0x0001 : 0x00ff;
  constexpr Word kHigh = kLow << 8;
  Word whole = 0;
#pragma unroll
  for (int i = 0; i < kWhole; ++i) whole += words[kFirst + i];
#pragma unroll
  for (int i = 0; i < kRun / 2; ++i) {
    if (i != 0) whole += words[kFirst + i + kWhole - 1] - words[kFirst + i - 1];
    const Word both = dot_halves(whole, 0x0101, 0);
    sums[2 * i] = dot_halves(words[kAdds ? i : i + kWhole - 1], kHigh, both);
    sums[2 * i + 1] = dot_halves(words[kAdds ? i + kWhole + 1 : i], kLow, both);
  }
}

/// The columns of one run after another. Those that two runs share are read once, as far as the
/// registers go.
template <class Format, int kRadius>
class RunSums {
  using T = typename Format::Pixel;

 public:
  /// The first run's columns start at the aligned `address`, with the lead.
  __device__ __forceinline__ void start(int address) {
    address_ = address;
    read(kOwn, 0, kKept);
  }

  /// Reads the next run's columns.
  __device__ __forceinline__ void advance() {
#pragma unroll
    for (int i = 0; i < kKept; ++i) words_[i] = words_[kOwn + i];
    read(0, kKept, kWords);
    address_ += kOwn * kWordBytes;
  }

  /// Makes the lead of a row's first run from its other columns, for a `border` that `folds`.
  __device__ __forceinline__ void fold(Border border) {
    constexpr int kLead = (kWords - kOwn) / 2;
    const Word* const own = words_ + kLead;
    const bool mirrors = border == Border::mirror;
#pragma unroll
    for (int i = 0; i < kLead; ++i) {
      Word& word = words_[kLead - 1 - i];
      if constexpr (sizeof(T) == 1) {
        word = border == Border::replicate
                   ? __byte_perm(own[0], 0, 0x1010)
                   : __byte_perm(own[i], own[i + 1], mirrors ? 0x3254 : 0x1032);
      } else {
        const Word reflected = mirrors ? own[i + 1] : own[i];
        word = border == Border::replicate ? own[0] : reflected;
      }
    }
  }

  __device__ __forceinline__ void sum(NarrowSum<T> (&sums)[kRun]) const {
    if constexpr (kIsFloat<T>) {
      float columns[kWords];
#pragma unroll
      for (int i = 0; i < kWords; ++i) columns[i] = __uint_as_float(words_[i]);
      fixed_window_sums<kRadius, 1>(columns, sums);
    } else if constexpr (sizeof(T) == 2) {
      sums[0] = words_[0];
#pragma unroll
      for (int i = 1; i <= 2 * kRadius; ++i) sums[0] += words_[i];
#pragma unroll
      for (int i = 1; i < kRun; ++i)
        sums[i] = sums[i - 1] + words_[i + 2 * kRadius] - words_[i - 1];
    } else {
      sum_pairs<kRadius>(words_, sums);
    }
  }

 private:
  static constexpr int kOwn = kRun * sizeof(Column<T>) / kWordBytes;
  static constexpr int kWords =
      kOwn + 2 * lead_of(sizeof(T), kRadius) * sizeof(Column<T>) / kWordBytes;
  static constexpr int kKept =
      std::min((kWords - kOwn) / kVectorWords, 4 / Format::kOwnChannels) * kVectorWords;

  /// The run's words from `begin` to `end`, to `shift` places after their own.
  __device__ __forceinline__ void read(int shift, int begin, int end) {
#pragma unroll
    for (int i = begin; i < end; i += kVectorWords) {
      Word* const to = words_ + shift + i;
      if (i + kVectorWords <= end) {
        const uint4 four = at_address<uint4>(address_, i / kVectorWords);
        to[0] = four.x;
        to[1] = four.y;
        to[2] = four.z;
        to[3] = four.w;
      } else {
        const uint2 two = at_address<uint2>(address_, i / 2);
        to[0] = two.x;
        to[1] = two.y;
      }
    }
  }

  int address_ = 0;
  Word words_[kWords];
};

}  // namespace stencils::panels
