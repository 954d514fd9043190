// A warp's way down its tile, from rows in shared memory to means there.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/stacks/arguments.cuh"
#include "library/box_mean/stacks/edge_matrix.cuh"
#include "library/box_mean/stacks/row_places.cuh"

namespace stencils::stacks {

/// What all rows start at a multiple of.
enum class Alignment : std::uint8_t { byte, word, piece };

/// The whole warp calls it.
__device__ __forceinline__ int largest_in_warp(int value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kAllLanes, value);
#else
  for (int apart = kWarpSize / 2; apart > 0; apart /= 2)
    value = max(value, __shfl_xor_sync(kAllLanes, value, apart));
  return value;
#endif
}

template <int kSpan, Alignment kAlignment>
class Walker {
 public:
  // NOLINTNEXTLINE(readability-non-const-parameter): the matrix writes it
  __device__ __forceinline__ Walker(const Arguments& a, Byte* scratch)
      : a_(a), matrix_(a, scratch) {
#pragma unroll
    for (int i = 0; i < kWordBytes; ++i) {
      const int x = pixel_of(a.element(own_column()) + i, a.channels);
      per_width_[i] = per_byte_width(a.x.count(min(x, a.x.size - 1)));
    }
  }

  /// `out` is where the `chunk`'s first row goes.
  __device__ __forceinline__ void walk(const Chunk& chunk, Byte* out) const {
    const int pitch = a_.plan.stack.row_bytes;
    const int radius = a_.y.radius;
    // Of two neighbouring groups of lanes, one reads a walk's entering rows, and one its leaving.
    const bool reads_leaving = group_of_lane() % 2 != 0;
    const int column = 8 * kSpan * lane_in_group();
    const Walk read = a_.walk(chunk.index, group_of_lane() / 2, kSpan == 1 ? column : 0);
    const RowPlaces place_of(
        a_, chunk, read, reads_leaving,
        kSpan == 1 ? a_.element(column) : a_.element(0) + column - matrix_.kLead);

    Sums sums = {};
    // While the window fills, both rows enter.
#pragma unroll 2
    for (int i = 0; i < radius; ++i) {
      matrix_.add(piece_at(place_of(read.top + i - (reads_leaving ? radius : 0))), sums);
    }
    matrix_.add(piece_at(reads_leaving ? kZeros : place_of(read.top + radius)), sums);
#pragma unroll
    for (int i = 0; i < kWordBytes; ++i) sums[i / 2][i % 2 * 2 + 1] *= -1U;

    const Walk own = a_.walk(chunk.index, lane_in_group(), own_column());
    const int element = a_.element(own_column());
    const int elements = own.image_row < a_.plan.stack.rows() ? pitch - element : 0;
    const int first_read = read.top + (reads_leaving ? -radius : radius + 1);
    Byte* to = out + (own.row() - chunk.first_row) * pitch + element;
    int row = 0;
    const auto walk_near_edge = [&](int end) {
#pragma unroll 2
      for (; row < end; ++row, to += pitch) {
        const int y = own.top + row;
        const float per_height = per_byte_height(max(a_.y.count(y), 1));
        store(to, step(sums, place_of(first_read + row), per_height), y < a_.y.size ? elements : 0);
      }
    };

    // Between these rows, no window of the warp meets the top or the bottom of an image.
    const int begin = min(largest_in_warp(radius - own.top), a_.plan.stack.walk_rows);
    const int end = min(a_.y.size - radius - 1 - largest_in_warp(own.top), a_.plan.stack.walk_rows);
    walk_near_edge(begin);
    const float per_height = per_byte_height(a_.y.full_count());
    unsigned place = place_of.inside(first_read + row);
#pragma unroll 4
    for (; row < end; ++row, to += pitch, place += pitch) {
      store(to, step(sums, place, per_height), elements);
    }
    walk_near_edge(a_.plan.stack.walk_rows);
  }

 private:
  /// Those of all rows that have entered the window, and of all that have left it.
  using Sums = std::uint32_t[2][4];

  static __device__ __forceinline__ int own_column() { return kWordBytes * group_of_lane(); }

  static __device__ __forceinline__ Piece<kSpan> piece_at(unsigned place) {
    const Byte* const shared = dynamic_shared<Byte>();
    if constexpr (kAlignment == Alignment::piece) return *at_byte<Piece<kSpan>>(shared, place);
    constexpr bool kShifts = kAlignment == Alignment::byte;
    const Word* const words = at_byte<Word>(shared, place - (kShifts ? place % kWordBytes : 0));
    Piece<kSpan> piece;
#pragma unroll
    for (int i = 0; i < 2 * kSpan; ++i) {
      piece.words[i] = kShifts ? __funnelshift_r(words[i], words[i + 1], 8 * place) : words[i];
    }
    return piece;
  }

  /// Returns a row's means, and moves the window on by the rows at each lane's `place`.
  __device__ __forceinline__ Word step(Sums& sums, unsigned place, float per_height) const {
    Word means[kWordBytes];
#pragma unroll
    for (int i = 0; i < kWordBytes; ++i) {
      const std::uint32_t* const both = sums[i / 2] + i % 2 * 2;
      means[i] = byte_mean(both[0] - both[1], per_width_[i], per_height, a_.rounding);
    }
    matrix_.add(piece_at(place), sums);
    return pack<Byte, 1>(means);
  }

  /// Writes the first `count` of the `means`, if that is fewer than all.
  static __device__ __forceinline__ void store(Byte* to, Word means, int count) {
    if constexpr (kAlignment == Alignment::byte) {
#pragma unroll
      for (int i = 0; i < kWordBytes; ++i) {
        if (i < count) to[i] = static_cast<Byte>(means >> 8 * i);
      }
    } else if (count > 0) {
      *at_byte<Word>(to, 0) = means;
    }
  }

  const Arguments& a_;
  EdgeMatrix<kSpan> matrix_;
  float per_width_[kWordBytes];
};

}  // namespace stencils::stacks
