// From the input to the tile. Each walk has a table of where its rows lie, which holds the border.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/panels/panel.cuh"

namespace stencils::panels {

/// For the panels that start at the row `top`. The whole block calls it.
template <class T>
__device__ __forceinline__ void fill_tables(const Arguments<T>& a, int top) {
  const Plan& plan = a.plan;
  const int entries = plan.cut.images * plan.walks_down * a.table_entries.divisor();
  const int end = min(top + plan.cut.rows, a.y.size) + a.y.radius;
#pragma unroll 1
  for (auto i = static_cast<int>(threadIdx.x); i < entries; i += static_cast<int>(blockDim.x)) {
    const auto [walk, entry] = a.table_entries.split(i);
    const auto [image, down] = a.walks_down.split(walk);
    const int y =
        top + down * plan.walk_rows + entry - entries_before_steps(a.y.radius) + a.y.radius;
    const int source = y >= top - a.y.radius && y < end ? a.y.far_source(y) : kNoSource;
    const int place = place_of_row(a, top, plan.layout.seam != 0 ? y : source);
    in_shared<std::uint16_t>(plan.layout.tables)[i] =
        source < 0 ? 0 : place + image * a.y.size * plan.layout.input.pitch;
  }
}

/// Sums of windows over values that come one at a time. Floats are added as in
/// `fixed_window_sums`. After unrolling all indices are constants, and few values are alive.
template <class Sum, int kRadius>
class MovingWindow {
 public:
  /// Returns the sum of the window that the value `index` ends, if there is one.
  __device__ __forceinline__ Sum take(int index, Sum value) {
    values_[index] = value;
    if constexpr (!kIsFloat<Sum>) {
      sum_ = (index == 0 ? 0 : sum_) + value - (index < kWindow ? 0 : values_[index - kWindow]);
      return sum_;
    } else {
      sum_ = index % kWindow == 0 ? value : sum_ + value;
      if (index % kWindow != kWindow - 1) {
        return index < kWindow ? sum_ : values_[index - kWindow + 1] + sum_;
      }
#pragma unroll
      for (int i = 1; i < kWindow; ++i) values_[index - i] += values_[index - i + 1];
      return index < kWindow ? values_[0] : sum_;
    }
  }

 private:
  static constexpr int kWindow = 2 * kRadius + 1;

  Sum values_[kLongestWalk + 2 * kRadius];
  Sum sum_;
};

/// A thread's walks, which lie alike in every panel.
template <class Format>
class Walks {
  using T = typename Format::Pixel;
  using Sum = NarrowSum<T>;
  static constexpr int kColumns = columns_of_walk(sizeof(T));
  static constexpr int kTurn = 2 * kLongestWalk;

 public:
  __device__ __forceinline__ explicit Walks(const Arguments<T>& a) : a_(a) {
    const Plan& plan = a.plan;
    const Layout& layout = plan.layout;
    const unsigned channels = Format::channels(a);
    const auto channel = static_cast<int>(threadIdx.x % channels);
    const auto column = static_cast<int>(threadIdx.x / channels % plan.across_in_turn());
    const auto group = static_cast<int>(threadIdx.x / channels / plan.across_in_turn());
    const int walk = plan.walk_of(group);
    const auto [image, down] = a.walks_down.split(walk);
    const int row = image * plan.cut.rows + down * plan.walk_rows;
    const int first = (lead_of(sizeof(T), a.x.radius) - plan.cut.margin) / kColumns;
    first_ = {.row = row,
              .table = shared_address(layout.tables + walk * layout.table_pitch),
              .column = shared_address((column * kColumns * channels + channel) * sizeof(T)),
              .sums = shared_address(layout.tile + row * layout.tile_row_pitch +
                                     channel * layout.tile_pitch + (first + column) * sizeof(Sum))};
    const int rows = min(plan.walk_rows, plan.cut.rows - down * plan.walk_rows);
    const int turns = plan.turns_across
                          ? ceil_div(plan.walks_across - column, plan.across_in_turn())
                          : plan.walk_turns;
    counts_ = unhoistable(group < plan.down_in_turn() ? turns * kTurn + rows : 0);
    second_scale_ = plan.cut.pieces == 1 && column * kColumns + 1 == a.x.size ? 0 : 1 << 16;
  }

  /// For a panel of so many `rows`.
  __device__ __forceinline__ void sum(int rows, int corner) const {
    Walk walk = first_;
    walk.column += corner;
    with_radius(a_.y.radius, [&](auto radius) {
#pragma unroll 1
      for (int left = counts_; left >= kTurn && walk.row < rows; left -= kTurn) {
        sum_down<radius()>(walk, min(left & (kTurn - 1), rows - walk.row));
        walk = {walk.row + a_.turn.row, walk.table + a_.turn.table, walk.column + a_.turn.column,
                walk.sums + a_.turn.sums};
      }
    });
  }

 private:
  struct alignas(2 * kStep) Entries {
    Word pairs[kStep / 2];
  };

  template <int kRadius>
  __device__ __forceinline__ void sum_down(const Walk& walk, int rows) const {
    constexpr int kBefore = entries_before_steps(kRadius);
    Entries early[kBefore / kStep + 1];
#pragma unroll
    for (int i = 0; i <= kBefore / kStep; ++i) early[i] = at_address<Entries>(walk.table, i);
    Sum values[2 * kRadius + 1] = {};
    const auto read_early = [&](int begin, int end) {
#pragma unroll
      for (int i = begin; i < end; ++i) {
        const int entry = kBefore - 2 * kRadius + i;
        values[i] = read(walk, early[entry / kStep], entry % kStep);
      }
    };
    if (!a_.adds_zeros || a_.plan.walk_rows < a_.y.size) read_early(0, kRadius);
    read_early(kRadius, 2 * kRadius);
    MovingWindow<Sum, kRadius> window;
#pragma unroll
    for (int i = 0; i < 2 * kRadius; ++i) window.take(i, values[i]);

    const int pitch = a_.plan.layout.tile_row_pitch;
    Entries entries = early[kBefore / kStep];
    int address = walk.sums;
#pragma unroll
    for (int row = 0; row < kLongestWalk; row += kStep) {
      Sum sums[kStep];
#pragma unroll
      for (int i = 0; i < kStep; ++i) sums[i] = read(walk, entries, i);
      entries = at_address<Entries>(walk.table, (kBefore + row) / kStep + 1);
#pragma unroll
      for (int i = 0; i < kStep; ++i) sums[i] = window.take(2 * kRadius + row + i, sums[i]);
      if (row + kStep >= rows) {
#pragma unroll
        for (int i = 0; i < kStep; ++i) {
          if (i == 0 || row + i < rows) at_address<Sum>(address + i * pitch) = sums[i];
        }
        return;
      }
#pragma unroll
      for (int i = 0; i < kStep; ++i) at_address<Sum>(address + i * pitch) = sums[i];
      address = unhoistable(address + kStep * pitch);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Sum read(const Walk& walk, const Entries& entries,
                                                    int i) const {
    const auto address =
        static_cast<int>(dot_halves(entries.pairs[i / 2], 1 << i % 2 * 8, walk.column));
    if constexpr (Format::kPaired) {
      return __byte_perm(at_address<std::uint16_t>(address), 0, 0x4140);
    } else if constexpr (kColumns == 1) {
      return at_address<T>(address);
    } else {
      return at_address<T>(address) + at_address<T>(address, Format::channels(a_)) * second_scale_;
    }
  }

  const Arguments<T>& a_;
  Walk first_ = {};
  /// The turns, in units of `kTurn`, plus the rows of each. Apart, one would be spilled.
  int counts_ = 0;
  /// Puts the second column in the high half, or drops it if it lies beyond the row.
  Word second_scale_ = 0;
};

}  // namespace stencils::panels
