#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/job.hpp"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/tiles/tiles.hpp"

namespace stencils::tiles {

/// A block's x counts the packets of a piece of a row, and its y counts groups of rows. The
/// grid's y counts pieces, and its x and z the blocks down them.
template <class T>
struct Arguments {
  ImageView<const T> in;
  ImageView<T> out;
  /// With the radii uncut.
  NearAxis x;
  NearAxis y;
  Rounding rounding;
  Batch batch;
  unsigned groups;
  unsigned groups_in_image;
  /// (2^32 - 1) / `groups_in_image`.
  unsigned per_image;
  /// The elements of each row that this launch makes, and those of a piece.
  int first_element;
  int end_element;
  int piece_elements;
  /// The elements that a block loads to either side of its piece; none if that is a whole row.
  int halo;
  /// Whether the halo holds the far end of the row, which the border `wrap` needs.
  bool halo_wraps;
  /// Whether a block's means are one range of memory.
  bool makes_ranges;

  [[nodiscard]] __device__ __forceinline__ unsigned image_of(unsigned group) const {
    // Below 2^31 groups, the estimate is at most one too low.
    const unsigned image = __umulhi(group, per_image);
    return group - image * groups_in_image < groups_in_image ? image : image + 1;
  }

  /// The `group`'s first row, counted through all images.
  [[nodiscard]] __device__ __forceinline__ int stacked_row(unsigned group) const {
    const unsigned image = image_of(group);
    return static_cast<int>(image * y.size + (group - image * groups_in_image) * kRows);
  }
};

}  // namespace stencils::tiles
