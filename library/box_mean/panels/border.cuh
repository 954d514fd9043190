// The border to either side of a row, which is written into its line of the tile.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/panels/run_sums.cuh"

namespace stencils::panels {

/// Keeps a thread's accesses in order where they take the same memory for different types.
__device__ __forceinline__ void keep_order() {
  asm volatile("" ::: "memory");
}

inline constexpr int kEarly = 2 * kLargestRadius;

/// The order in which a lane copies the columns of one side. They count from `kEarly` before the
/// row's first pixel or its end, whichever they are near.
struct alignas(kVectorBytes) BorderOrder {
  Word from[kLargestRadius / kWordBytes];
  Word to[kLargestRadius / kWordBytes];
};

static_assert(2 * sizeof(BorderOrder) == kBorderOrderBytes);

/// Lines lie whole vectors apart, so each quarter of a warp starts at another word of those. The
/// whole block calls it.
template <class T>
__device__ __forceinline__ void fill_border_orders(const Arguments<T>& a) {
  if (threadIdx.x >= kWarpSize || a.x.radius == 0) return;
  const auto order = static_cast<int>(threadIdx.x / kLargestRadius);
  const auto i = static_cast<int>(threadIdx.x % kLargestRadius);
  const int outwards = (i + order * columns_of_walk(sizeof(T))) % a.x.radius;
#pragma unroll 1
  for (int side = 0; side < 2; ++side) {
    const int edge = side * a.x.size;
    const int position = side == 0 ? -1 - outwards : edge + outwards;
    BorderOrder& own = in_shared<BorderOrder>(a.plan.layout.borders)[side * kBorderOrders + order];
    *at_byte<Byte>(own.from, i) =
        a.x.far_source(position) - (a.border == Border::wrap ? a.x.size - edge : edge) + kEarly;
    *at_byte<Byte>(own.to, i) = position - edge + kEarly;
  }
}

/// What a segment of so many `pixels` from `x` on needs. Its `columns` start with the lead.
template <int kRadius, class T>
__device__ __forceinline__ void write_border(const Arguments<T>& a, int columns, int x,
                                             int pixels) {
  constexpr int kBytes = sizeof(Column<T>);
  const auto write = [&](int side, int edge) {
    const BorderOrder order = in_shared<BorderOrder>(
        a.plan.layout.borders)[side * kBorderOrders + threadIdx.x / kLargestRadius % kBorderOrders];
    const int to = columns + (edge + lead_of(sizeof(T), kRadius) - kEarly) * kBytes;
    const int from = to + (a.border == Border::wrap ? (1 - 2 * side) * a.x.size * kBytes : 0);
    const auto column = [](int first, const Word* indices, int i) -> Column<T>& {
      return at_address<Column<T>>(static_cast<int>(
          dot_bytes(indices[i / kWordBytes], sizeof(Column<T>) << i % kWordBytes * 8, first)));
    };
    NarrowSum<T> values[kRadius + 1];
    if (a.x.slope() == 0) {
      values[0] = a.adds_zeros ? 0 : column(from, order.from, 0);
#pragma unroll
      for (int i = 1; i < kRadius; ++i) values[i] = values[0];
    } else {
#pragma unroll
      for (int i = 0; i < kRadius; ++i) values[i] = column(from, order.from, i);
    }
#pragma unroll
    for (int i = 0; i < kRadius; ++i) column(to, order.to, i) = values[i];
  };
  if constexpr (kRadius > 0) {
    if (x == 0 && !a.folds) write(0, 0);
    if (x + pixels + kRadius > a.x.size) write(1, a.x.size - x);
    keep_order();
  }
}

}  // namespace stencils::panels
