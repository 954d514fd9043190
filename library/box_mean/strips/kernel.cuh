// Small windows with no shared memory. A thread sums 16 bytes of several rows down the columns, and
// gets the rest of its windows from the lanes to its right. The radius is a template argument, so
// every index is a constant and all sums stay in registers.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/strips/edges.cuh"
#include "library/box_mean/strips/inside.cuh"
#include "library/box_mean/strips/strip.cuh"
#include "library/device/launch.cuh"

namespace stencils::strips {

/// A block's warps lie one below the other, so that L1 serves the rows that they share.
inline constexpr int kWarpsPerBlock = 4;

template <class Shape, class T>
__device__ __forceinline__ void blur_inside(const Arguments<T>& a, int first_row, int rows) {
  const int lane = static_cast<int>(threadIdx.x);
  const int wanted = static_cast<int>(blockIdx.x) * Shape::kStoringLanes + lane;
  // Lanes beyond the inside repeat a neighbour's loads, so that the warp stays whole.
  const int vector =
      min(max(wanted, +Shape::kFirstVector), a.end_vector - 1 + Shape::kLendingLanes);
  const int element = Shape::kOrigin + vector * Shape::kElements;
  const bool stores = lane < Shape::kStoringLanes && wanted >= Shape::kFirstVector &&
                      wanted < a.end_vector - (Shape::kAligned ? 0 : 1);
  const Strip<T> own{a.in.row(first_row) + (element + Shape::kLoadOffset),
                     a.out.row(first_row) + element, a.in.pitch * int{sizeof(T)},
                     a.out.pitch * int{sizeof(T)}, stores};
  if constexpr (kIsFloat<T>) {
    const Watch watch = blur_float_strip<Shape>(own);
    if constexpr (kCanOverflow<T>) {
      // An unaligned store holds means of the next lane.
      if (__any_sync(kAllLanes, watch.is_alarmed()) == 0 || !stores) return;
#pragma unroll 1
      for (int i = 0; i < rows * Shape::kElements; ++i) {
        const int y = first_row + i / Shape::kElements;
        const int shift = elements_before_vector(a.out.row(y) + Shape::kOrigin);
        mend_pixel(a, element + shift + i % Shape::kElements, y);
      }
    }
  } else {
    blur_integer_strip<Shape>(own, rows, a);
  }
}

template <class Shape>
__global__ void __launch_bounds__(kWarpSize* kWarpsPerBlock, Shape::kBlocksPerMultiprocessor)
    blur_strips(const __grid_constant__ Arguments<typename Shape::Pixel> all) {
  const auto a = at_image(all, blockIdx.z);
  // Known to be uniform, it spares the kernel a second copy of all code round a shuffle. Only
  // aligned floats are faster with that copy.
  constexpr bool kKnowsWarp = !kIsFloat<typename Shape::Pixel> || !Shape::kAligned;
  const unsigned warp = kKnowsWarp ? uniform(static_cast<int>(threadIdx.y)) : threadIdx.y;
  const unsigned warp_row = (blockIdx.z * a.layer_rows + blockIdx.y) * kWarpsPerBlock + warp;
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
      blur_inside<Shape>(a, first_row, rows);
      return;
    }
    patch = side_patch<Shape>(a, side_warp, first_row, first_row + rows);
  }
  blur_patch<Shape>(a, patch);
}

}  // namespace stencils::strips
