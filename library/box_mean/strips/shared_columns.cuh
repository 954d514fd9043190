// The sums along a row. Each lane keeps only its own columns, and the lanes to its right lend it
// theirs.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/strips/strip.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::strips {

/// The `value` of the lane that lies so many `lanes` to the right, which may be none.
template <class Sum>
__device__ __forceinline__ Sum from_right(Sum value, int lanes) {
  return lanes == 0 ? value : __shfl_down_sync(kAllLanes, value, lanes);
}

/// Adds to `sums` the `others` of the lane `lanes` to the right. Index `j` stands for the channel
/// of a lane's element `j`, which with three channels differs from lane to lane.
template <class Shape>
__device__ __forceinline__ void add_from_right(std::uint32_t (&sums)[Shape::kChannels],
                                               const std::uint32_t (&others)[Shape::kChannels],
                                               int lanes) {
  constexpr int kChannels = Shape::kChannels;
  std::uint32_t lent[kChannels];
#pragma unroll
  for (int j = 0; j < kChannels; ++j) lent[j] = from_right(others[j], lanes);
#pragma unroll
  for (int j = 0; j < kChannels; ++j) sums[(j + lanes * Shape::kElements) % kChannels] += lent[j];
}

/// Adds to `sums` each channel's total over `2 * kReach` columns from the lane's first on: some
/// whole lanes, taken 1, 2 and 4 at a time, and the head of one more.
template <class Shape>
__device__ __forceinline__ void add_span(std::uint32_t (&sums)[Shape::kChannels],
                                         const std::uint32_t* columns) {
  constexpr int kWhole = 2 * Shape::kReach / Shape::kElements;
  constexpr int kHead = 2 * Shape::kReach % Shape::kElements;
  std::uint32_t totals[Shape::kChannels] = {};
#pragma unroll
  for (int i = 0; i < Shape::kElements; ++i) {
    if (i == kHead && kHead != 0) add_from_right<Shape>(sums, totals, kWhole);
    totals[i % Shape::kChannels] += columns[i];
  }
#pragma unroll
  for (int lanes = 1; 2 * lanes <= kWhole; lanes *= 2) {
    if ((kWhole & lanes) != 0)
      add_from_right<Shape>(sums, totals, kWhole / (2 * lanes) * 2 * lanes);
    add_from_right<Shape>(totals, totals, lanes);
  }
#pragma unroll
  for (int j = 0; j < Shape::kChannels; ++j) sums[j] += kWhole == 0 ? 0 : totals[j];
}

/// `windows[i]` is `start` plus the window whose leftmost column is the lane's `columns[i]`.
template <class Shape>
__device__ __forceinline__ void shared_window_sums(const std::uint32_t* columns,
                                                   std::uint32_t start,
                                                   std::uint32_t (&windows)[Shape::kElements]) {
  constexpr int kChannels = Shape::kChannels;
  std::uint32_t first[kChannels];
#pragma unroll
  for (std::uint32_t& sum : first) sum = start;
  add_span<Shape>(first, columns);
#pragma unroll
  for (int i = 0; i < Shape::kElements; ++i) {
    const int last = i + 2 * Shape::kReach;
    const std::uint32_t entering =
        from_right(columns[last % Shape::kElements], last / Shape::kElements);
    windows[i] =
        entering + (i < kChannels ? first[i] : windows[i - kChannels] - columns[i - kChannels]);
  }
}

/// Turns each of a lane's columns of floats into the window whose leftmost that is.
template <class Shape>
__device__ __forceinline__ void add_shared_floats(float (&columns)[Shape::kElements]) {
  constexpr int kElements = Shape::kElements;
  float values[kElements + 2 * Shape::kReach];
#pragma unroll
  for (int i = 0; i < kElements + 2 * Shape::kReach; ++i) {
    values[i] = from_right(columns[i % kElements], i / kElements);
  }
  fixed_window_sums<Shape::kRadius, Shape::kChannels>(values, columns);
}

/// Turns a lane's means into the vector that starts `kLeadIn` elements later.
template <class Shape>
__device__ __forceinline__ void skip_lead_in(Word (&words)[kVectorWords]) {
  constexpr int kBytes = Shape::kLeadIn * int{sizeof(typename Shape::Pixel)};
  Word both[2 * kVectorWords] = {};
#pragma unroll
  for (int i = 0; i < kVectorWords; ++i) {
    both[i] = words[i];
    if (i * kWordBytes < kBytes) both[kVectorWords + i] = __shfl_down_sync(kAllLanes, words[i], 1);
  }
#pragma unroll
  for (int i = 0; i < kVectorWords; ++i) {
    const Word* const pair = both + kBytes / kWordBytes + i;
    words[i] = __funnelshift_r(pair[0], pair[1], 8 * (kBytes % kWordBytes));
  }
}

}  // namespace stencils::strips
