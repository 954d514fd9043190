// The frame of pixels around the inside gets warps of its own, so that the inside has no branch
// for borders. A lane sums one column through the border's mapping; shuffles sum across.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/overflow.cuh"
#include "library/box_mean/strips/row_access.cuh"
#include "library/box_mean/strips/strip.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::strips {

/// The elements between the lanes of an edge warp. For a long reach, each channel has its own warp.
template <class Shape>
inline constexpr int kEdgeStride = Shape::kReach > 8 ? Shape::kChannels : 1;

/// The lanes of an edge warp that have a whole window to their right.
template <class Shape>
inline constexpr int kEdgeColumns = kWarpSize - 2 * Shape::kReach / kEdgeStride<Shape>;

/// How many edge warps cover `elements` of a row.
template <class Shape>
constexpr int edge_warps(int elements) {
  return ceil_div(elements, kEdgeColumns<Shape> * kEdgeStride<Shape>) * kEdgeStride<Shape>;
}

/// The element at which one of them starts.
template <class Shape>
constexpr int edge_start(unsigned warp) {
  constexpr int kStride = kEdgeStride<Shape>;
  return static_cast<int>(warp / kStride * kEdgeColumns<Shape> * kStride + warp % kStride);
}

/// Rows that an edge warp makes at once: more where the halo rows would otherwise dominate.
template <class Shape>
inline constexpr int kEdgeRows = Shape::kRadiusDown <= 2 ? 4 : 8;

/// A part of the frame, one warp wide.
struct Patch {
  int first_element;
  int end_element;
  int first_row;
  int end_row;
  /// Whether inside warps write some of its rows' elements.
  bool beside_strip;
};

template <class Shape, class T>
constexpr int side_warps(const Arguments<T>& a) {
  return edge_warps<Shape>(a.left_end) +
         edge_warps<Shape>(a.x.size * Shape::kChannels - a.right_begin);
}

template <class Shape, class T>
constexpr Patch side_patch(const Arguments<T>& a, int warp, int first_row, int end_row) {
  const int left_warps = edge_warps<Shape>(a.left_end);
  if (warp < left_warps) return {edge_start<Shape>(warp), a.left_end, first_row, end_row, true};
  return {a.right_begin + edge_start<Shape>(warp - left_warps), a.x.size * Shape::kChannels,
          first_row, end_row, true};
}

/// The caps are the whole rows above and below the inside.
template <class Shape, class T>
constexpr int cap_warps(const Arguments<T>& a) {
  return edge_warps<Shape>(a.x.size * Shape::kChannels) *
         (ceil_div(a.first_row, kEdgeRows<Shape>) +
          ceil_div(a.y.size - a.end_row, kEdgeRows<Shape>));
}

template <class Shape, class T>
__device__ __forceinline__ Patch cap_patch(const Arguments<T>& a, unsigned warp) {
  const int row_elements = a.x.size * Shape::kChannels;
  const unsigned across = edge_warps<Shape>(row_elements);
  const int down = static_cast<int>(warp / across) * kEdgeRows<Shape>;
  const int below = down - round_up(a.first_row, kEdgeRows<Shape>);
  const int first_row = below < 0 ? down : a.end_row + below;
  return {edge_start<Shape>(warp % across), row_elements, first_row,
          min(first_row + kEdgeRows<Shape>, below < 0 ? a.first_row : a.y.size), false};
}

/// Whether an inside warp writes this element of the row.
template <class Shape, class T>
__device__ __forceinline__ bool is_inside(const Arguments<T>& a, const T* pixel, int element) {
  if constexpr (Shape::kAligned) return false;
  const int from_origin = element - Shape::kOrigin;
  const int shifted = from_origin - elements_before_vector(pixel - from_origin);
  return shifted >= 0 && shifted < (a.end_vector - 1) * Shape::kElements;
}

/// The sum of the `2 * kRadius + 1` values that lie `kStride` lanes apart from the caller's on,
/// made from sums of 1, 2, 4, ... values.
template <int kRadius, int kStride, class Sum>
__device__ __forceinline__ Sum sum_across(Sum value) {
  constexpr int kWindow = 2 * kRadius + 1;
  Sum sum = value;
#pragma unroll
  for (int length = 2; length < kWindow; length *= 2) {
    value += __shfl_down_sync(kAllLanes, value, length / 2 * kStride);
    if ((kWindow & length) != 0)
      sum += __shfl_down_sync(kAllLanes, value, kWindow % length * kStride);
  }
  return sum;
}

/// Loads the rows of a column that the windows from row `top` on hold. `values` starts as zeros.
template <int kRadius, class T, class Sum, int kCount>
__device__ __forceinline__ void load_column(const Arguments<T>& a, const T* column, int top,
                                            Sum (&values)[kCount]) {
  const int first = top - kRadius;
  if (first >= 0 && first + kCount <= a.y.size) {
    const T* row = column + first * a.in.pitch;
#pragma unroll
    for (Sum& value : values) value = load_pixel(take_row(row, a.in.pitch * int{sizeof(T)}));
    return;
  }
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    const int row = a.y.source(min(first + i, a.y.size - 1 + kRadius));
    if (row >= 0) values[i] = load_pixel(column + row * a.in.pitch);
  }
}

/// Running sums for any `radius`. Each call of `entering` or `leaving` loads its next row, from the
/// top of the first window on.
template <int kAtOnce, class Entering, class Leaving, class Sum, int kRows>
__device__ __forceinline__ void run_down(int radius, Entering entering, Leaving leaving,
                                         Sum (&sums)[kRows]) {
  Sum sum = 0;
#pragma unroll 1
  for (int left = 2 * radius; left > 0; left -= kAtOnce) {
    Sum values[kAtOnce] = {};
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      if (i < left) values[i] = entering();
    }
#pragma unroll
    for (const Sum value : values) sum += value;
  }
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    sums[i] = sum + entering();
    sum = sums[i] - leaving();
  }
}

/// The sums down a column for the windows from row `top` on. `sums` starts as zeros.
template <int kRadius, class T, class Sum, int kRows>
__device__ __forceinline__ void sum_column(const Arguments<T>& a, const T* column, int top,
                                           Sum (&sums)[kRows]) {
  const int first = top - a.y.radius;
  if (kIsFloat<T> || a.y.radius == kRadius) {
    Sum values[kRows + 2 * kRadius] = {};
    load_column<kRadius>(a, column, top, values);
    fixed_window_sums<kRadius, 1>(values, sums);
  } else if (first >= 0 && top + kRows + a.y.radius <= a.y.size) {
    const auto next = [&a, row = column + first * a.in.pitch]() mutable -> Sum {
      return load_pixel(take_row(row, a.in.pitch * int{sizeof(T)}));
    };
    run_down<8>(a.y.radius, next, next, sums);
  } else {
    const auto next = [&a, column, y = first]() mutable -> Sum {
      const int row = a.y.source_if_reached(y++);
      return row >= 0 ? Sum(load_pixel(column + row * a.in.pitch)) : 0;
    };
    run_down<2>(a.y.radius, next, next, sums);
  }
}

template <class Shape, class T>
__device__ __forceinline__ void blur_patch(const Arguments<T>& a, const Patch& patch) {
  using Sum = NarrowSum<T>;
  constexpr int kRadius = Shape::kRadius;
  constexpr int kChannels = Shape::kChannels;
  constexpr int kRows = kEdgeRows<Shape>;
  const int lane = static_cast<int>(threadIdx.x);
  const int element = patch.first_element + lane * kEdgeStride<Shape>;
  const bool stores = lane < kEdgeColumns<Shape> && element < patch.end_element;
  const int x = element / kChannels;
  // The lane loads the leftmost column of its own window.
  const int source_x = a.x.source_if_reached(x - kRadius);
  const int column = source_x * kChannels + element % kChannels;
  const int count_x = a.x.count(x);
  T* out = a.out.row(patch.first_row) + element;

#pragma unroll 1
  for (int top = patch.first_row; top < patch.end_row; top += kRows) {
    Sum column_sums[kRows] = {};
    if (source_x >= 0) sum_column<Shape::kRadiusDown>(a, a.in.data + column, top, column_sums);
    unsigned not_finite = 0;
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      const Sum sum = sum_across<kRadius, kChannels / kEdgeStride<Shape>>(column_sums[i]);
      const int y = min(top + i, a.y.size - 1);
      const T mean = mean_of<T>(sum, count_x * a.y.count(y), a.rounding);
      T* const pixel = take_row(out, a.out.pitch * int{sizeof(T)});
      const bool taken = patch.beside_strip && is_inside<Shape>(a, pixel, element);
      if (stores && top + i < patch.end_row && !taken) {
        *pixel = mean;
        if (kCanOverflow<T> && !is_finite(sum)) not_finite |= 1U << i;
      }
    }
    if constexpr (kCanOverflow<T>) {
#pragma unroll 1
      for (int y = top; not_finite != 0; ++y, not_finite >>= 1) {
        if ((not_finite & 1) != 0) mend_pixel(a, element, y);
      }
    }
  }
}

}  // namespace stencils::strips
