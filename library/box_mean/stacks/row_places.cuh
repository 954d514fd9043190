#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/stacks/arguments.cuh"

namespace stencils::stacks {

/// Where in shared memory a lane finds its piece of each row of a walk. Rows that leave the window
/// come from above the image at most, and those that enter from below it, so a lane has one border.
/// Along that, the places are a straight line.
///
/// They are unsigned, as the first row of an image of gigabytes lies too far away for an int.
class RowPlaces {
 public:
  /// For the piece that starts at a row's `element`.
  __device__ __forceinline__ RowPlaces(const Arguments& a, const Chunk& chunk, const Walk& walk,
                                       bool reads_leaving, int element)
      : height_(a.y.size),
        stride_(a.plan.stack.row_bytes),
        image_(chunk.place + (walk.image_row - chunk.first_row) * stride_ + element),
        border_stride_(a.y.slope() * stride_),
        last_(min(walk.top + a.plan.stack.walk_rows, a.y.size) - 1 +
              (reads_leaving ? 0 : +a.y.radius)) {
    const int edge = reads_leaving ? -1 : +a.y.size;
    const int source = a.y.source(edge);
    border_ = source < 0 ? kZeros : inside(source) - edge * border_stride_;
    if (!a.plan.stack.wraps) return;
    if (reads_leaving && chunk.first_row + chunk.rows - walk.image_row < a.y.size) {
      border_ = chunk.far_bottom + element + a.y.radius * stride_;
    } else if (!reads_leaving && walk.image_row < chunk.first_row) {
      border_ = chunk.far_top + element - a.y.size * stride_;
    }
  }

  [[nodiscard]] __device__ __forceinline__ unsigned inside(int y) const {
    return image_ + y * stride_;
  }

  /// The last walk of an image may run on past its end. Rows that no window holds may be any.
  __device__ __forceinline__ unsigned operator()(int y) const {
    y = min(y, last_);
    return static_cast<unsigned>(y) < height_ ? inside(y) : border_ + y * border_stride_;
  }

 private:
  unsigned height_;
  unsigned stride_;
  unsigned image_;
  unsigned border_ = 0;
  unsigned border_stride_;
  int last_;
};

}  // namespace stencils::stacks
