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

/// With fewer rows, a strip would mostly load its halo.
inline constexpr int kShortestStrip = 4;

/// Everything that a strip kernel knows at compile time.
template <class T, int kRadiusValue, int kChannelsValue, bool kAlignedValue>
struct Shape {
  using Pixel = T;
  /// Across. For floats it is also the radius down.
  static constexpr int kRadius = kRadiusValue;
  static constexpr int kChannels = kChannelsValue;
  /// Whether all rows of both images start at a multiple of `kVectorBytes`.
  static constexpr bool kAligned = kAlignedValue;

  static constexpr int kElements = kVectorWords * kPerWord<T>;
  static constexpr int kReach = kRadius * kChannels;
  /// Whether the halo's columns come from other lanes, as it is too long for a thread to load, or
  /// for halves to shift and convert.
  static constexpr bool kSharesColumns = [] {
    if (kIsHalf<T>) return kReach > (kAligned ? 2 : 0);
    return !kIsFloat<T> && kReach > (sizeof(T) == 1 ? 12 : 8);
  }();
  static constexpr int kHaloWords = kSharesColumns ? 0 : ceil_div(kReach, kPerWord<T>);
  static constexpr int kWords = kVectorWords + 2 * kHaloWords;
  /// Elements at the start of the loaded words that no window holds.
  static constexpr int kSkipped = kSharesColumns ? 0 : kHaloWords * kPerWord<T> - kReach;
  /// Vectors at either end of a row that are left to the edge warps.
  static constexpr int kMargin = ceil_div(kReach, kElements);
  /// A lane that shares columns loads the vector at which its first window starts. To keep that
  /// aligned, it starts so many elements early.
  static constexpr int kLeadIn = kSharesColumns && kAligned ? kMargin * kElements - kReach : 0;
  static constexpr int kLoadOffset = kSharesColumns ? -kReach - kLeadIn : 0;
  /// The warp's last lanes only lend their columns.
  static constexpr int kLendingLanes =
      kSharesColumns ? ceil_div(2 * kReach + kLeadIn, kElements) : 0;
  /// An unaligned store takes bytes from the next lane, so one more lane only supplies those.
  static constexpr int kStoringLanes = kWarpSize - kLendingLanes - (kAligned ? 0 : 1);

  /// The rows whose loads are in flight together, as many as the registers hold. For floats that
  /// is a whole strip.
  static constexpr int kBatch = [] {
    if (kIsFloat<T>) return kRadius <= 2 ? 4 : 8;
    if (kSharesColumns) return 4;
    if (kRadius <= 2) return 2;
    return kAligned || kHaloWords <= 2 ? 4 : 3;
  }();
  /// Strips are short, so that L2 still has their halo rows from the neighbours, but long enough
  /// to outweigh the halo, which costs more when it is unaligned.
  static constexpr int kStripRows = [] {
    if (kIsFloat<T>) return kBatch;
    if (kSharesColumns) return 16;
    return kBatch * (kRadius <= 5 ? 2 : 4) * (kAligned ? 1 : 2);
  }();
  /// As many as leave the batch its registers.
  static constexpr int kBlocksPerMultiprocessor = [] {
    if (kIsHalf<T>) return kRadius == 3 && !kAligned ? 3 : 4;
    if (kIsFloat<T>) return kRadius <= 6 ? 4 : 3;
    if (kSharesColumns) return 4;
    if (kBatch == 2) return kAligned && kHaloWords == 1 ? 7 : 4;
    return kAligned && kHaloWords <= 2 ? 4 : 3;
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
  /// The inside of the image: these vectors of these rows, and how many warps a row takes.
  int first_vector;
  int end_vector;
  int first_row;
  int end_row;
  int inside_warps;
  int rows_per_strip;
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
