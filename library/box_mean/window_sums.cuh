// Sums of neighbouring windows that share their additions and subtract nothing. A sum never holds
// a value from outside its own window, so floats neither drift nor spread a NaN.
//
// Every index here is a constant after unrolling, which keeps the arrays in registers.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/chunk_lag.hpp"

namespace stencils {

/// The value that changes nothing when added. Only for -0.0 may a compiler drop a float addition.
template <class Sum>
inline constexpr Sum kEmptySum = static_cast<Sum>(-0.0);

/// `sums[i]` is the sum of `values[i + kStride * d]` for `d` from 0 to `2 * kRadius`.
/// With the values cut into chunks of one window's length, each window is the end of one chunk and
/// the start of the next. That is under three additions a window, at any radius. For radius 1:
///
///     values      a b c | d e f
///     sums[0]     a b c |              ends:    c,  b + c,  a + b + c
///     sums[1]       b c | d            starts:  d,  d + e
///     sums[2]         c | d e
template <int kRadius, int kStride, class Sum, int kCount>
__device__ __forceinline__ void fixed_window_sums(const Sum* values, Sum (&sums)[kCount]) {
  constexpr int kWindow = 2 * kRadius + 1;
#pragma unroll
  for (int start = 0; start < kCount; ++start) {
    if (start / kStride % kWindow != 0) continue;
    Sum suffix = kEmptySum<Sum>;
#pragma unroll
    for (int d = kWindow - 1; d >= 0; --d) {
      suffix += values[start + d * kStride];
      if (start + d * kStride < kCount) sums[start + d * kStride] = suffix;
    }
    Sum prefix = kEmptySum<Sum>;
#pragma unroll
    for (int d = 1; d < kWindow; ++d) {
      if (start + d * kStride >= kCount) continue;
      prefix += values[start + (kWindow + d - 1) * kStride];
      sums[start + d * kStride] += prefix;
    }
  }
}

/// For `2 * radius >= kChunk`: window `i` runs from `leaving[i]` to `entering[i]`, and `middle` is
/// the sum of all that lies between the two chunks. The sums replace `leaving`. For chunks of 3:
///
///                 leaving | middle  | entering
///     window 0      a b c | m m m m | x
///     window 1        b c | m m m m | x y
///     window 2          c | m m m m | x y z
template <class Sum, int kChunk>
__device__ __forceinline__ void long_window_sums(Sum (&leaving)[kChunk], Sum middle,
                                                 const Sum (&entering)[kChunk]) {
#pragma unroll
  for (int i = kChunk - 2; i >= 0; --i) leaving[i] += leaving[i + 1];
  Sum prefix = middle;
#pragma unroll
  for (int i = 0; i < kChunk; ++i) {
    prefix += entering[i];
    leaving[i] += prefix;
  }
}

/// For `2 * radius < kChunk`: the chunks adjoin, and window `i` ends at `entering[i]`. It takes
/// one addition for each pair of values. The sums replace `leaving`. For radius 2:
///
///     values      ... a b c | x y ...
///     window 1       (a b)(c  x) y
template <class Sum, int kChunk>
__device__ __forceinline__ void short_window_sums(Sum (&leaving)[kChunk], int radius,
                                                  const Sum (&entering)[kChunk]) {
  Sum pairs[2 * kChunk - 2];
#pragma unroll
  for (int i = 0; i < 2 * kChunk - 2; ++i) {
    pairs[i] = (i < kChunk ? leaving[i] : entering[i - kChunk]) +
               (i + 1 < kChunk ? leaving[i + 1] : entering[i + 1 - kChunk]);
  }
#pragma unroll
  for (int i = 0; i < kChunk; ++i) leaving[i] = entering[i];
#pragma unroll
  for (int pair = 1; pair < kChunk / 2; ++pair) {
    if (pair > radius) break;
#pragma unroll
    for (int i = 0; i < kChunk; ++i) leaving[i] += pairs[kChunk + i - 2 * pair];
  }
}

/// The same for a constant radius, which takes fewer additions and registers, but more code.
template <int kRadius, class Sum, int kChunk>
__device__ __forceinline__ void fixed_short_window_sums(Sum (&leaving)[kChunk],
                                                        const Sum (&entering)[kChunk]) {
  Sum values[kChunk + 2 * kRadius];
#pragma unroll
  for (int i = -2 * kRadius; i < kChunk; ++i) {
    values[i + 2 * kRadius] = i < 0 ? leaving[i + kChunk] : entering[i];
  }
  fixed_window_sums<kRadius, 1>(values, leaving);
}

/// For a `radius` from `kLeast` on.
template <int kLeast = 0, int kCount = 8, class Sum, int kChunk>
__device__ __forceinline__ void chunk_window_sums(Sum (&leaving)[kChunk], Sum middle,
                                                  const Sum (&entering)[kChunk], int radius) {
  static_assert(kChunk == 16);
  if (kCount == kChunk / 2 && 2 * radius >= kChunk) {
    long_window_sums(leaving, middle, entering);
  } else if constexpr (kCount == 1) {
    fixed_short_window_sums<kLeast>(leaving, entering);
  } else if (radius < kLeast + kCount / 2) {
    chunk_window_sums<kLeast, kCount / 2>(leaving, middle, entering, radius);
  } else {
    chunk_window_sums<kLeast + kCount / 2, kCount / 2>(leaving, middle, entering, radius);
  }
}

}  // namespace stencils
