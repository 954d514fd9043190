// Small windows with no shared memory. A thread owns 16 bytes of several rows, loads its own halo,
// and keeps all sums in registers. The radius is a template argument, so every index is a constant.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "library/box_mean/job.hpp"
#include "library/box_mean/strips/edges.cuh"
#include "library/box_mean/strips/inside.cuh"
#include "library/box_mean/strips/strip.cuh"
#include "library/device/launch.cuh"
#include "stencils/stream.hpp"

namespace stencils::strips {

/// A block's warps lie one below the other, so that L1 serves the rows that they share.
inline constexpr int kWarpsPerBlock = 4;

template <class Shape, int kBatch, class T>
__device__ __forceinline__ void blur_inside(const Arguments<T>& a, int strip, int first_row,
                                            int rows, int tune) {
  const int lane = static_cast<int>(threadIdx.x);
  const int wanted = static_cast<int>(blockIdx.x) * Shape::kStoringLanes + lane;
  // Lanes beyond the inside repeat a neighbour's loads, so that the warp stays whole.
  const int element = min(max(wanted, a.first_vector), a.end_vector - 1) * Shape::kElements;
  const bool stores = lane < Shape::kStoringLanes && wanted >= a.first_vector &&
                      wanted < a.end_vector - (Shape::kAligned ? 0 : 1);
  // Long strips alternate in direction, so that neighbours reach the rows they share together.
  const bool upward = !kIsFloat<T> && (tune & 1) != 0 && strip % 2 == 0;
  const int start = upward ? first_row + rows - 1 : first_row;
  const std::int64_t step = upward ? -int{sizeof(T)} : int{sizeof(T)};
  const Strip<T> own{a.in.row(start) + element, a.out.row(start) + element, step * a.in.pitch,
                     step * a.out.pitch, stores};
  if constexpr (kIsFloat<T>) {
    blur_float_strip<Shape, kBatch>(own);
  } else {
    blur_integer_strip<Shape, kBatch>(own, rows, a.rounding);
  }
}

/// `kBatch` is the number of rows whose loads are in flight together: for floats, a whole strip.
template <class Shape, int kBatch, int kMinBlocks = 1>
__global__ void __launch_bounds__(kWarpSize* kWarpsPerBlock, kMinBlocks)
    blur_strips(const __grid_constant__ Arguments<typename Shape::Pixel> a, int tune) {
  const unsigned warp_row = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  const int strip = static_cast<int>(warp_row) - a.cap_rows;
  Patch patch{};
  if (strip < 0) {
    patch = cap_patch<Shape>(a, warp_row * gridDim.x + blockIdx.x);
  } else {
    const int first_row = a.first_row + strip * a.rows_per_strip;
    const int rows = min(a.end_row - first_row, a.rows_per_strip);
    if (rows <= 0) return;
    const int side_warp = static_cast<int>(blockIdx.x) - a.inside_warps;
    if (side_warp < 0) {
      blur_inside<Shape, kBatch>(a, strip, first_row, rows, tune);
      return;
    }
    patch = side_patch<Shape>(a, side_warp, first_row, first_row + rows);
  }
  blur_patch<Shape>(a, patch);
}

template <class Shape, int kBatch, class T>
Arguments<T> divide_image(const Job<T>& job, int rows_per_strip) {
  const int row_elements = static_cast<int>(job.in.row_elements());
  const int first = Shape::kMargin;
  const int end = row_elements / Shape::kElements - Shape::kMargin;
  // Where an unaligned row's vectors start varies by up to one vector.
  const int slack = Shape::kAligned ? 0 : 1;
  const bool has_inside = end - first > 2 * slack;
  const int batches = std::max(static_cast<int>(job.in.height) - 2 * Shape::kRadius, 0) / kBatch;
  return {
      .in = job.in,
      .out = job.out,
      .x = NearAxis(job.x),
      .y = NearAxis(job.y),
      .rounding = job.rounding,
      .first_vector = first,
      .end_vector = has_inside ? end : 0,
      .first_row = Shape::kRadius,
      .end_row = Shape::kRadius + batches * kBatch,
      .inside_warps = has_inside ? ceil_div(end - slack, Shape::kStoringLanes) : 0,
      .rows_per_strip = rows_per_strip,
      .left_end = has_inside ? (first + slack) * Shape::kElements : row_elements,
      .right_begin = has_inside ? (end - slack) * Shape::kElements : row_elements,
      .cap_rows = 0,
  };
}

/// `rows_per_strip` is a multiple of `kBatch`, and for floats equal to it.
template <class Shape, int kBatch, int kMinBlocks = 1, class T>
void launch_strips(const Job<T>& job, int rows_per_strip, Stream stream, int tune = 1,
                   int warps = kWarpsPerBlock) {
  Arguments<T> a = divide_image<Shape, kBatch>(job, rows_per_strip);
  const int warps_across = a.inside_warps + side_warps<Shape>(a);
  a.cap_rows = round_up(ceil_div(cap_warps<Shape>(a), warps_across), warps);
  const std::int64_t block_rows =
      ceil_div(a.cap_rows + ceil_div(a.end_row - a.first_row, rows_per_strip), warps);
  const std::int64_t layers = ceil_div(block_rows, kMaxGridYZ);
  const dim3 grid(warps_across, ceil_div(block_rows, layers), layers);
  launch(blur_strips<Shape, kBatch, kMinBlocks>, {grid, dim3(kWarpSize, warps)}, stream, a, tune);
}

}  // namespace stencils::strips
