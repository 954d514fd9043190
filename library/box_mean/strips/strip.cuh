#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/box_mean/mean.cuh"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/strips/strips.hpp"
#include "library/box_mean/words.cuh"
#include "library/device/launch.cuh"
#include "stencils/image_view.hpp"

namespace stencils::strips {

/// Everything that a strip kernel knows at compile time.
template <class T, int kRadiusValue, int kRadiusDownValue, int kChannelsValue, bool kAlignedValue>
struct Shape {
  using Pixel = T;
  static constexpr int kRadius = kRadiusValue;
  /// Integers take others too, in loops that are not unrolled.
  static constexpr int kRadiusDown = kRadiusDownValue;
  static constexpr int kChannels = kChannelsValue;
  /// Whether all rows of both images start at a multiple of `kVectorBytes`.
  static constexpr bool kAligned = kAlignedValue;

  static constexpr int kElements = kVectorWords * kPerWord<T>;
  static constexpr int kReach = kRadius * kChannels;
  /// The elements at either end of a row whose windows are left to the edge warps.
  static constexpr int kMargin = kAligned ? round_up(kReach, kElements) : kReach;
  /// Where a row's vectors count from. Aligned warps then store whole sectors.
  static constexpr int kOrigin = kAligned ? 0 : kMargin;
  static constexpr int kFirstVector = (kMargin - kOrigin) / kElements;
  /// A lane loads the vector at which its first window starts. To keep that aligned, it starts so
  /// many elements early.
  static constexpr int kLeadIn = kMargin - kReach;
  static constexpr int kLoadOffset = -kReach - kLeadIn;
  static constexpr int kStoringLanes = storing_lanes(kReach, kElements, kAligned);
  /// Of the others, those that make no means.
  static constexpr int kLendingLanes = kWarpSize - kStoringLanes - (kAligned ? 0 : 1);

  /// The rows whose loads are in flight together, as many as the registers hold. For floats that
  /// is a whole strip.
  static constexpr int kBatch = [] {
    // One window's height takes the fewest additions and registers.
    if (kIsHalf<T> && (kRadiusDown == 2 || kRadiusDown == 3)) return 2 * kRadiusDown + 1;
    if (kIsFloat<T>) return kRadiusDown <= 2 ? 4 : 8;
    return kAligned && kRadius > static_cast<int>(sizeof(T)) ? 4 : 2;
  }();
  /// As many as leave the batch its registers.
  static constexpr int kBlocksPerMultiprocessor = [] {
    if (kIsFloat<T>) return kIsHalf<T> && kRadiusDown > 4 ? 3 : 4;
    if (kBatch == 2) return kAligned ? 8 : 6;
    if (kReach <= 8) return 6;
    return kReach <= 24 ? 5 : 4;
  }();
};

template <class Shape>
using DividerFor = SmallDivider<typename Shape::Pixel, 2 * Shape::kRadius + 1,
                                2 * tallest_radius(Shape::kRadius) + 1>;

template <class T>
struct Arguments {
  ImageView<const T> in;
  ImageView<T> out;
  NearAxis x;
  NearAxis y;
  Rounding rounding;
  Batch batch;
  /// Integers: what the sum of a whole window starts from, and its `DividerFor`'s multiplier.
  std::uint32_t bias;
  std::uint32_t multiplier;
  /// The inside of the image: the vectors before this one of these rows, and how many warps a row
  /// takes.
  int end_vector;
  int first_row;
  int end_row;
  int inside_warps;
  int rows_per_strip;
  bool prefetches;
  /// Beside each strip, edge warps cover the elements before `left_end` and from `right_begin` on.
  int left_end;
  int right_begin;
  /// The grid's first rows of warps cover the image above and below the inside.
  int cap_rows;
  /// The grid's z counts images, unless one image needs more rows of blocks than y holds. Then it
  /// counts layers of this many rows.
  unsigned layer_rows;
};

}  // namespace stencils::strips
