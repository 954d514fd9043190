// A block's column sums in shared memory, and the sums along their rows. A column's 8 rows lie side
// by side, and a table that the block makes once tells which column stands at each position.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/tiles/arguments.cuh"
#include "library/box_mean/tiles/rows.cuh"
#include "library/device/addresses.cuh"

namespace stencils::tiles {

template <class T>
class Tile {
  using Sum = NarrowSum<T>;
  using Column = std::conditional_t<sizeof(T) == 1, PackedRows, Rows<Sum>>;

 public:
  /// For the columns from the row's element `origin` on. The whole block calls it.
  __device__ __forceinline__ void map_border(const Arguments<T>& a, int origin) {
    const int channels = a.in.channels;
    const int reach = a.x.radius * channels;
    const int columns = static_cast<int>(blockDim.x) * kPacket;
    if (own_thread() == 0) {
#pragma unroll
      for (auto& half : quads_) half[kBlockElements] = {};
    }
    const auto place_of = [](unsigned column) {
      return sizeof(Quad) * (column % kPacket * kMostThreads + column / kPacket);
    };
    if (reach <= a.halo && origin >= 0 && origin + columns <= a.x.size * channels) {
      // No window of the block meets an end of the row.
#pragma unroll 1
      for (int i = own_thread(); i < columns; i += blockDim.x * blockDim.y) {
        places_[reach + i] = place_of(i);
      }
      return;
    }
#pragma unroll 1
    for (int i = own_thread(); i < columns + 2 * reach; i += blockDim.x * blockDim.y) {
      // Moved right by whole pixels, so that the element is not negative.
      const int x = pixel_of(origin + i + a.halo * channels, channels) - a.x.radius - a.halo;
      const bool is_reached = x >= -a.x.radius && x < a.x.size + a.x.radius;
      const int in_row = is_reached ? a.x.far_source(x) : kNoSource;
      const int source = a.halo_wraps ? x : in_row;
      const unsigned column = i - reach + (source - x) * channels;
      const bool exists = (a.halo_wraps || source >= 0) && column < static_cast<unsigned>(columns);
      places_[i] = exists ? place_of(column) : kZeros;
    }
  }

  __device__ __forceinline__ void write(const Rows<Sum> (&sums)[kPacket]) {
#pragma unroll
    for (int k = 0; k < kPacket * kHalves; ++k) {
      const Column column(sums[k / kHalves]);
      const Sum* const rows = column.of + k % kHalves * 4;
      quads_[k % kHalves][k / kHalves * kMostThreads + own_thread()] = {
          {rows[0], rows[1], rows[2], rows[3]}};
    }
  }

  /// Turns the `sums` that the thread has written into those of its windows. Unless `kWhole`, some
  /// of them may lie beyond the row.
  template <bool kWhole>
  __device__ __forceinline__ void sum_across(int radius, int channels,
                                             Rows<Sum> (&sums)[kPacket]) const {
    const int reach = radius * channels;
    // Where the thread's first window starts.
    const std::uint16_t* const first = places_ + threadIdx.x * kPacket;
    if (kWhole && channels == 1 && radius == 1) {
      const Rows<Sum> left = sums[0] + sums[1];
      const Rows<Sum> right = sums[2] + sums[3];
      const Rows<Sum> second = left + sums[2];
      sums[2] = sums[1] + right;
      sums[1] = second;
      sums[0] = left + read(first[0]);
      sums[3] = right + read(first[kPacket + 1]);
    } else if (channels == 1 && radius > 1) {
      Rows<Sum> middle{};
#pragma unroll 1
      for (int i = kPacket; i < 2 * radius; i += 2) middle += read(first[i]) + read(first[i + 1]);
      // As in `long_window_sums`, but with the entering columns read one at a time.
      Column leaving[kPacket];
#pragma unroll
      for (int j = kPacket - 1; j >= 0; --j) {
        leaving[j] = j == kPacket - 1 ? read(first[j]) : read(first[j]) + leaving[j + 1];
      }
#pragma unroll
      for (int j = 0; j < kPacket; ++j) {
        middle += read(first[2 * radius + j]);
        sums[j] = middle + leaving[j];
      }
    } else if (channels == 3 && radius > 0) {
      // The first and the last element are of one channel, and share all but their windows' ends.
      sums[0] = kWhole ? sums[0] + sums[3] : sums[0] + read(first[reach + 3]);
#pragma unroll 1
      for (int i = 0; i < reach; i += 3) {
        sums[1] += read(first[i + 1]) + read(first[reach + i + 4]);
        sums[2] += read(first[i + 2]) + read(first[reach + i + 5]);
      }
#pragma unroll 1
      for (int i = 3; i < reach; i += 3) sums[0] += read(first[i]) + read(first[reach + 3 + i]);
      sums[3] = sums[0] + read(first[2 * reach + 3]);
      sums[0] += read(first[0]);
    } else {
#pragma unroll 1
      for (int i = 0; i < reach; i += channels) {
#pragma unroll
        for (int j = 0; j < kPacket; ++j) {
          sums[j] += read(first[i + j]) + read(first[2 * reach - i + j]);
        }
      }
    }
  }

  /// Room for the block's means and a vector more, once no thread reads the sums any longer.
  [[nodiscard]] __device__ __forceinline__ void* spent() { return quads_; }

 private:
  struct alignas(4 * sizeof(Sum)) Quad {
    Sum of[4];
  };

  static constexpr int kHalves = sizeof(Column) / sizeof(Quad);
  /// The place of a column of zeros, which comes after all others.
  static constexpr unsigned kZeros = kBlockElements * sizeof(Quad);

  static __device__ __forceinline__ int own_thread() {
    return static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
  }

  [[nodiscard]] __device__ __forceinline__ Column read(unsigned place) const {
    const unsigned own = min(threadIdx.y * blockDim.x * unsigned{sizeof(Quad)} + place, +kZeros);
    Column sums;
#pragma unroll
    for (int half = 0; half < kHalves; ++half) {
      const Quad quad = *at_byte<Quad>(quads_[half], own);
#pragma unroll
      for (int k = 0; k < 4; ++k) sums.of[4 * half + k] = quad.of[k];
    }
    return sums;
  }

  /// Neighbouring threads' quads are neighbours, so no bank conflicts.
  Quad quads_[kHalves][kBlockElements + 1];
  /// In bytes, for the block's first group of rows, from a window's reach before its first column.
  std::uint16_t places_[kBlockElements + 2 * kLongestReach];
};

}  // namespace stencils::tiles
