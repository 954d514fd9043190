// The column sums of a flat image whose windows span it into a repeating border. Such a window
// holds every row, some of them more often than others. For `reflect` at radius 3:
//
//     rows           b b a | a b | b a a
//     window a       3 a + 4 b
//     window b       4 a + 3 b
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/axis.hpp"
#include "library/box_mean/tiles/packet.cuh"
#include "library/box_mean/tiles/rows.cuh"

namespace stencils::tiles {

class WeightedRows {
 public:
  explicit WeightedRows(const Axis& y) {
    const auto size = static_cast<int>(y.size);
    const auto radius = static_cast<int>(y.uncut().radius);
    for (int window = 0; window < size; ++window) {
      const std::uint64_t once = std::uint64_t{1} << 8 * (window % kRows);
      for (int at = window - radius; at <= window + radius; ++at) {
        weights_[source_index(at, size, y.border)][window / kRows] += once;
      }
    }
  }

  template <class T, bool kAligned, class Sum>
  __device__ __forceinline__ void sum_columns(const Columns<T, kAligned>& columns,
                                              const NearAxis& y, int top,
                                              Rows<Sum> (&sums)[kPacket]) const {
    constexpr int kAtOnce = 4;
#pragma unroll
    for (Rows<Sum>& column : sums) column = {};
#pragma unroll 1
    for (int first = 0; first < y.size; first += kAtOnce) {
      Packet<T, kAligned> packets[kAtOnce];
#pragma unroll
      for (int k = 0; k < kAtOnce; ++k) {
        packets[k] = columns.load_row(first + k < y.size ? first + k : kNoSource);
      }
#pragma unroll
      for (int k = 0; k < kAtOnce; ++k) {
        const std::uint64_t weights = weights_[first + k][top / kRows];
#pragma unroll
        for (int i = 0; i < kRows; ++i) {
          const auto weight = static_cast<Sum>(static_cast<std::uint8_t>(weights >> 8 * i));
#pragma unroll
          for (int j = 0; j < kPacket; ++j) sums[j].of[i] += weight * packets[k][j];
        }
      }
    }
  }

 private:
  /// For each row and group of windows: how often each of those holds the row, in a byte.
  std::uint64_t weights_[kMostWeightedRows][kMostWeightedRows / kRows] = {};
};

}  // namespace stencils::tiles
