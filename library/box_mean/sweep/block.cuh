#pragma once

#include <cuda_runtime.h>

#include <algorithm>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/sweep/plan.hpp"
#include "library/box_mean/words.cuh"
#include "library/device/launch.cuh"
#include "stencils/image_view.hpp"

namespace stencils::sweep {

template <class T>
inline constexpr int kRows = kGeometry<T>.rows;
template <class T>
inline constexpr int kRun = kGeometry<T>.run();
template <class T>
inline constexpr int kWordStride = kGeometry<T>.word_stride();

template <class T>
struct Arguments {
  ImageView<const T> in;
  ImageView<T> out;
  NearAxis x;
  NearAxis y;
  int lag_x;
  int lag_y;
  Rounding rounding;
  /// Whether all rows start at a whole word.
  bool in_aligned;
  bool out_aligned;
  /// Whether integer sums need 64 bits. If not, `divider` is for the full window.
  bool wide_sums;
  Divider divider;
  Plan plan;
};

/// The part of the image that a block makes. Rows are counted along the sweep, as offsets.
struct Region {
  int first_x;
  int first_element;
  int elements;
  int start_row;
  /// 1 for a sweep down, -1 for one up.
  int direction;
  int rows;

  [[nodiscard]] constexpr int row(int offset) const { return start_row + direction * offset; }
};

template <class T>
__device__ __forceinline__ Region find_region(const Arguments<T>& a) {
  const Plan& plan = a.plan;
  const int band = static_cast<int>(blockIdx.x / plan.strips);
  const int first_x = static_cast<int>(blockIdx.x % plan.strips) * plan.runs * kRun<T>;
  const int width = min(plan.runs * kRun<T>, a.x.size - first_x);
  const int top = band * plan.band_rows;
  const int rows = min(a.y.size - top, plan.band_rows);
  // Neighbouring bands run in opposite directions, to reach the rows they share together.
  const bool upward = plan.alternate != 0 && band % 2 == 0;
  return {first_x,
          first_x * a.in.channels,
          width * a.in.channels,
          upward ? top + rows - 1 : top,
          upward ? -1 : 1,
          rows};
}

/// A step's column sums in shared memory. `at(element)[i]` is the sum for the step's row `i`.
template <class T>
struct Tile {
  NarrowSum<T>* sums;
  int plane;

  [[nodiscard]] __device__ __forceinline__ NarrowSum<T>* at(unsigned element) const {
    return sums + element % kPerWord<T> * plane + element / kPerWord<T> * kWordStride<T>;
  }
};

template <class Sum>
__device__ __forceinline__ Sum* shared_at(int word) {
  return dynamic_shared<Sum>() + word;
}

/// Adds `count` values that lie `stride` apart.
template <class Total, class Sum>
__device__ __forceinline__ Total add_strided(Total total, const Sum* values, int count,
                                             int stride) {
#pragma unroll 4
  for (int i = 0; i < count; ++i, values += stride) total += *values;
  return total;
}

}  // namespace stencils::sweep
