#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include "library/arithmetic.hpp"
#include "library/box_mean/band_walk.hpp"
#include "library/box_mean/job.hpp"
#include "library/box_mean/mean.cuh"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/own_image.cuh"
#include "library/box_mean/sweep/plan.hpp"
#include "library/box_mean/sweep/tile_layout.hpp"
#include "library/box_mean/words.cuh"
#include "library/device/launch.cuh"
#include "stencils/image_view.hpp"

namespace stencils::sweep {

template <class T>
inline constexpr int kRows = kGeometry<T>.rows;
template <class T>
inline constexpr int kPacket = kGeometry<T>.packet;
template <class T>
inline constexpr int kRun = kGeometry<T>.run;

/// A thread's elements of one row. A half waits in a float's low bits until it is needed.
template <class T>
using Packet = std::conditional_t<kIsFloat<T>, float, uint2>;

/// What the sums along the rows of an integer tile need.
struct IntegerRowSetup {
  /// Whether sums need 64 bits. If not, `divider` is for the full window.
  bool wide_sums;
  Divider divider;
  int row_bytes;
  /// The output element, before the region's, at which the window is still left of the tile.
  int start;
  runs::Source entering;
  runs::Source leaving;
};

template <class T>
struct Arguments {
  ImageView<const T> in;
  ImageView<T> out;
  NearAxis x;
  NearAxis y;
  int lag_y;
  Border border;
  Rounding rounding;
  Batch batch;
  Plan plan;
  IntegerRowSetup integer;
};

/// The part of the image that a block makes.
struct Region : BandWalk {
  int first_element;
  int elements;
};

template <class T>
__device__ __forceinline__ Region find_region(const Arguments<T>& a) {
  const Plan& plan = a.plan;
  const unsigned early = plan.strips * plan.bands;
  const bool is_late = kIsFloat<T> && blockIdx.x >= early;
  const unsigned block = blockIdx.x - (is_late ? early : 0);
  const int strips = is_late ? plan.late_strips : plan.strips;
  const int band_rows = is_late ? plan.late_band_rows : plan.band_rows;
  const int band = static_cast<int>(block / strips);
  const int first =
      (static_cast<int>(block % strips) + (is_late ? plan.strips : 0)) * plan.strip_elements;
  const int elements = min(plan.strip_elements, a.x.size * a.in.channels - first);
  const int top = band * band_rows;
  const int rows = min(a.y.size - top, band_rows);
  return {BandWalk::through(band, top, rows), first, elements};
}

}  // namespace stencils::sweep
