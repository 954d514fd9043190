// Integers: a block goes down its band a row at a time, and all its warps sum along that one row.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/bands/arguments.cuh"
#include "library/box_mean/bands/integer_columns.cuh"
#include "library/box_mean/runs/means.cuh"
#include "library/box_mean/runs/sums.cuh"
#include "library/device/async_copy.cuh"
#include "library/device/launch.cuh"

namespace stencils::bands {

/// A row is made in rounds, in which each warp takes a piece: a run for each lane. The warps tell
/// each other how the sums change over their pieces. Their number is a multiple of three, so a
/// thread's channels are in the same order in every round.
template <class T, int kChannels, class Sum>
class IntegerRow {
  static constexpr int kLength = runs::kLength<T>;
  static constexpr int kPiece = kWarpSize * kLength;
  static constexpr bool kNarrow = sizeof(Sum) == 4;

  /// How the sums change over a piece, aligned for one load.
  struct alignas(kChannels > 2 ? kVectorBytes : kChannels * sizeof(Sum)) Totals {
    Sum of[kChannels];
  };

 public:
  /// The outputs from `first` to before `end` of row `y`, from a tile that starts at `origin`.
  __device__ __forceinline__ IntegerRow(const Arguments<T>& a, int y, int origin, int first,
                                        int end)
      : a_(a),
        layout_(a.plan, kLength),
        out_(own_output(a).row(y)),
        first_(first),
        end_(end),
        count_y_(a.y.count(y)),
        divider_(a.divider) {
    const int reach = a.x.radius * kChannels;
    // The window starts empty, left of the tile, where the output is aligned.
    start_ = origin - round_up(reach, kLength) - misalignment(out_, kVectorBytes) / int{sizeof(T)};
    entering_column_ = start_ + reach - origin;
    entering_ = runs::find_source(layout_.tile, entering_column_);
    leaving_ = runs::find_source(layout_.tile, entering_column_ - 2 * reach - kChannels);
    if (kNarrow && count_y_ != a.y.full_count()) {
      divider_ = Divider(a.x.full_count() * count_y_, a.rounding);
    }
  }

  /// The whole block calls it. It ends with a barrier after the last read of the tile.
  __device__ __forceinline__ void make(int warp) const {
    const int warps = static_cast<int>(blockDim.x / kWarpSize);
    const int lane = static_cast<int>(threadIdx.x % kWarpSize);
    const int pieces = ceil_div(end_ - start_, kPiece);
    auto* const totals = shared_at<Totals>(layout_.piece_totals);
    // Where the total of the lane's channel `j` lies among those of a piece.
    int places[kChannels];
    Sum carries[kChannels];
#pragma unroll
    for (int j = 0; j < kChannels; ++j) {
      places[j] =
          kLength % kChannels == 0 ? j : static_cast<int>((threadIdx.x * kLength + j) % kChannels);
      carries[j] = 0;
    }
#pragma unroll 1
    for (int piece = warp; piece - warp < pieces; piece += warps) {
      runs::Run<T> values;
      Sum bases[kChannels];
      if (piece < pieces) {
        add_changes(piece * kWarpSize + lane, values);
#pragma unroll
        for (int j = 0; j < kChannels; ++j)
          bases[j] = runs::total_change<T, kChannels, Sum>(values, j);
        runs::scan<T>(bases);
#pragma unroll
        for (int j = 0; j < kChannels; ++j) {
          if (lane == kWarpSize - 1) totals[piece].of[places[j]] = bases[j];
          bases[j] -= runs::total_change<T, kChannels, Sum>(values, j);
        }
      }
      __syncthreads();
      if (piece >= pieces) break;

      // The pieces since the warp's last, one for each lane.
      const int earlier = piece - 1 - lane;
      Totals own = {};
      if (lane < warps && earlier >= 0) own = totals[earlier];
#pragma unroll
      for (int c = 0; c < kChannels; ++c) carries[c] += sum_in_warp(own.of[c]);
#pragma unroll
      for (int j = 0; j < kChannels; ++j) {
        bases[j] += kLength % kChannels == 0 ? carries[j] : pick(carries, places[j]);
      }
      const int piece_start = start_ + piece * kPiece;
      if (piece_start + kPiece > first_)
        finish(piece_start, piece_start + lane * kLength, values, bases);
    }
  }

 private:
  static __device__ __forceinline__ Sum pick(const Sum (&sums)[kChannels], int index) {
    Sum picked = sums[0];
#pragma unroll
    for (int c = 1; c < kChannels; ++c) picked = index == c ? sums[c] : picked;
    return picked;
  }

  __device__ __forceinline__ void add_changes(int slot, runs::Run<T>& changes) const {
    if ((entering_column_ & 2) != 0) {
      (entering_column_ & 1) != 0 ? add_changes_at<3>(slot, changes)
                                  : add_changes_at<2>(slot, changes);
    } else {
      (entering_column_ & 1) != 0 ? add_changes_at<1>(slot, changes)
                                  : add_changes_at<0>(slot, changes);
    }
  }

  template <int kPhase>
  __device__ __forceinline__ void add_changes_at(int slot, runs::Run<T>& changes) const {
    const uint4* const row = shared_at<uint4>(0);
    if (kChannels % 2 != 0 && (a_.x.radius & 1) != 0) {
      runs::add_changes<T, kChannels, kPhase, (kPhase - kChannels - 2) & 3>(
          row, entering_, leaving_, slot, changes);
    } else {
      runs::add_changes<T, kChannels, kPhase, (kPhase - kChannels) & 3>(row, entering_, leaving_,
                                                                        slot, changes);
    }
  }

  __device__ __forceinline__ void finish(int piece_start, int element, runs::Run<T>& values,
                                         Sum (&bases)[kChannels]) const {
    const unsigned lowest = max(piece_start, first_);
    const unsigned highest = min(piece_start + kPiece, end_) - 1;
    Word words[kVectorWords];
    if (!a_.x.all_full(static_cast<int>(lowest / kChannels),
                       static_cast<int>(highest / kChannels))) {
      runs::divide_each<T, kLength>(values, bases, a_, element, count_y_, words);
    } else if constexpr (kNarrow) {
#pragma unroll
      for (Sum& base : bases) base += divider_.bias();
      runs::divide_alike<T>(values, bases, divider_, words);
    } else {
      runs::divide_alike<T>(values, bases, a_.x.full_count() * count_y_, a_.rounding, words);
    }
    if (element + kLength > first_ && element < end_) {
      runs::store(out_ + element, element - first_, end_ - first_, words);
    }
  }

  const Arguments<T>& a_;
  IntegerLayout layout_;
  T* out_;
  int first_;
  int end_;
  int count_y_;
  Divider divider_;
  /// The output at which the first run starts, and the column that enters its window.
  int start_;
  int entering_column_;
  runs::Source entering_;
  runs::Source leaving_;
};

template <class T, int kChannels>
__global__ void __launch_bounds__(kMaxThreads, 1)
    blur_integer_bands(const __grid_constant__ Arguments<T> a) {
  const Plan& plan = a.plan;
  const int band = static_cast<int>(blockIdx.x / plan.strips);
  const int first = static_cast<int>(blockIdx.x % plan.strips) * plan.strip_elements;
  const int end = min(first + plan.strip_elements, a.x.size * kChannels);
  const int warp = uniform(static_cast<int>(threadIdx.x / kWarpSize));
  const IntegerColumns<T, kChannels> columns(a, first, end);
  wait_for_previous_kernel();
  columns.start(band);
  __syncthreads();
#pragma unroll 1
  for (int y = band * plan.band_rows; y < min((band + 1) * plan.band_rows, a.y.size); ++y) {
    columns.step(y);
    if (sizeof(T) > 1 && a.wide_sums) {
      IntegerRow<T, kChannels, std::uint64_t>(a, y, columns.origin(), first, end).make(warp);
    } else {
      IntegerRow<T, kChannels, std::uint32_t>(a, y, columns.origin(), first, end).make(warp);
    }
  }
}

}  // namespace stencils::bands
