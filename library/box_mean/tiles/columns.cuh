// A thread's sums down the columns, from the image.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/tiles/arguments.cuh"
#include "library/box_mean/tiles/packet.cuh"
#include "library/box_mean/tiles/rows.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::tiles {

/// Adds two packets to the `sums` of their columns, or for integers subtracts the second.
template <class T, bool kAligned, class Sum>
__device__ __forceinline__ void add_packets(Sum (&sums)[kPacket], const Packet<T, kAligned>& first,
                                            Second operation, const Packet<T, kAligned>& second) {
  if constexpr (kAligned && !kIsFloat<T>) {
#pragma unroll
    for (int i = 0; i < kPacket / kPerWord<T>; ++i) {
      add_pixels<T>(sums + i * kPerWord<T>, first.words[i], operation, second.words[i]);
    }
  } else {
#pragma unroll
    for (int j = 0; j < kPacket; ++j) {
      sums[j] += operation == Second::add ? first[j] + second[j] : first[j] - second[j];
    }
  }
}

/// For integers. Window `i` runs from `leaving[i]` to `entering[i]`, and `window` starts as the
/// first of them without its last row.
template <class Packet, class Sum>
__device__ __forceinline__ void slide(Sum (&window)[kPacket], const Packet* leaving,
                                      const Packet* entering, Rows<Sum> (&sums)[kPacket]) {
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    add_packets(window, entering[i], Second::subtract, i == 0 ? Packet{} : leaving[i - 1]);
#pragma unroll
    for (int j = 0; j < kPacket; ++j) sums[j].of[i] = window[j];
  }
}

template <int kRadius, class T, bool kAligned, class Sum>
__device__ __forceinline__ void sum_short_columns(const Columns<T, kAligned>& columns,
                                                  Rows<Sum> (&sums)[kPacket]) {
  Packet<T, kAligned> packets[kRows + 2 * kRadius];
#pragma unroll
  for (int i = -kRadius; i < kRows + kRadius; ++i) packets[i + kRadius] = columns.load(i, i < 0);
  if constexpr (!kIsFloat<T> && kRadius != 0) {
    Sum window[kPacket] = {};
#pragma unroll
    for (int i = 0; i < 2 * kRadius; i += 2) {
      add_packets(window, packets[i], Second::add, packets[i + 1]);
    }
    slide(window, packets, packets + 2 * kRadius, sums);
  } else {
#pragma unroll
    for (int j = 0; j < kPacket; ++j) {
      Sum values[kRows + 2 * kRadius];
#pragma unroll
      for (int i = 0; i < kRows + 2 * kRadius; ++i) values[i] = packets[i][j];
      fixed_window_sums<kRadius, 1>(values, sums[j].of);
    }
  }
}

template <class T, bool kAligned, class Sum>
__device__ __forceinline__ void sum_long_columns(const Columns<T, kAligned>& columns, int radius,
                                                 Rows<Sum> (&sums)[kPacket]) {
  Packet<T, kAligned> leaving[kRows];
  Packet<T, kAligned> entering[kRows];
  const auto load_ends = [&] {
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      leaving[i] = columns.load(i - radius);
      entering[i] = columns.load(i + radius, false);
    }
  };
  // Small packets leave the registers to have these in flight together with the first of the rest.
  constexpr bool kEndsFirst = sizeof(Packet<T, kAligned>) <= sizeof(uint2);
  if constexpr (kEndsFirst) load_ends();
  Sum middles[kPacket] = {};
#pragma unroll 1
  for (int i = kRows - radius; i < radius; i += 4) {
    Packet<T, kAligned> packets[4] = {columns.load(i), columns.load(i + 1)};
    if (i + 2 < radius) {
      packets[2] = columns.load(i + 2);
      packets[3] = columns.load(i + 3);
    }
    add_packets(middles, packets[0], Second::add, packets[1]);
    add_packets(middles, packets[2], Second::add, packets[3]);
  }
  if constexpr (!kEndsFirst) load_ends();
  if constexpr (kIsFloat<T>) {
#pragma unroll
    for (int j = 0; j < kPacket; ++j) {
      Sum added[kRows];
#pragma unroll
      for (int i = 0; i < kRows; ++i) {
        sums[j].of[i] = leaving[i][j];
        added[i] = entering[i][j];
      }
      long_window_sums(sums[j].of, middles[j], added);
    }
  } else {
#pragma unroll
    for (int i = 0; i < kRows; i += 2)
      add_packets(middles, leaving[i], Second::add, leaving[i + 1]);
    slide(middles, leaving, entering, sums);
  }
}

/// For an axis that `is_near`.
struct NearRows {
  template <class T, bool kAligned, class Sum>
  static __device__ __forceinline__ void sum_columns(const Columns<T, kAligned>& columns,
                                                     const NearAxis& y, int /*top*/,
                                                     Rows<Sum> (&sums)[kPacket]) {
    switch (y.radius) {
      case 0:
        return sum_short_columns<0>(columns, sums);
      case 1:
        return sum_short_columns<1>(columns, sums);
      case 2:
        return sum_short_columns<2>(columns, sums);
      case 3:
        return sum_short_columns<3>(columns, sums);
      default:
        return sum_long_columns(columns, y.radius, sums);
    }
  }
};

}  // namespace stencils::tiles
