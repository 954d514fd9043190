#pragma once

#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/box_mean/band_walk.hpp"
#include "library/box_mean/job.hpp"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/rings/division.cuh"
#include "library/box_mean/rings/plan.hpp"
#include "library/box_mean/words.cuh"
#include "library/device/block.cuh"
#include "library/device/shared_address.cuh"

namespace stencils::rings {

using Byte = std::uint8_t;

static_assert(kAlignment == kVectorBytes);

/// A block's y counts warps. The grid's x counts the regions of an image, the outer strips' first.
struct Arguments {
  ImageView<const Byte> in;
  ImageView<Byte> out;
  NearAxis x;
  NearAxis y;
  Border border;
  /// Whether the border adds nothing to a sum.
  bool adds_zeros;
  Division division;
  Batch batch;
  Plan plan;
  int row_elements;
  /// The radius across, in elements.
  int reach;
};

/// The part of the image that a block makes. Its steps count from 0, and the warm-up's lie before.
struct Region : BandWalk {
  int first_element;
  int steps;
};

__device__ __forceinline__ Region find_region(const Arguments& a) {
  const Plan& plan = a.plan;
  const auto outer_blocks = static_cast<unsigned>(plan.outer_strips() * plan.outer.count);
  const bool is_outer = blockIdx.x < outer_blocks;
  const unsigned block = is_outer ? blockIdx.x : blockIdx.x - outer_blocks;
  const unsigned strips = is_outer ? plan.outer_strips() : plan.inner_strips();
  const auto band = static_cast<int>(block / strips);
  const auto across = static_cast<int>(block % strips);
  const int strip = is_outer ? across * (plan.strips - 1) : 1 + across;
  const int band_rows = is_outer ? plan.outer.rows : plan.inner.rows;
  const int top = band * band_rows;
  const int rows = uniform(min(a.y.size - top, band_rows));
  const int first_element = uniform(strip * plan.strip_elements);
  const BandWalk walk = BandWalk::through(band, top, rows);
  return {{uniform(walk.start_row), uniform(walk.direction), rows},
          first_element,
          ceil_div(rows, kStepRows)};
}

/// The image's element in the block's first column.
__device__ __forceinline__ int first_column(const Arguments& a, const Region& region) {
  return region.first_element - a.plan.layout.lead - a.plan.halo;
}

/// A warp moves a row in pieces of a vector a lane.
inline constexpr int kPieceBytes = kWarpSize * kVectorBytes;

/// What a kernel is compiled for.
template <int kChannelsValue, bool kAlignedValue, int kRunValue>
struct Shape {
  static constexpr int kChannels = kChannelsValue;
  static constexpr bool kAligned = kAlignedValue;
  static constexpr int kRun = kRunValue;
  static constexpr int kRunWords = kRun / kWordBytes;
  static constexpr int kMostMeans = Lanes{kRun}.most_means();
  static constexpr int kLaneColumns = Lanes{kRun}.columns();
  /// Those of a row of the ring.
  static constexpr int kPieces = Lanes{kRun}.longest_row() / kPieceBytes;
};

__device__ __forceinline__ int own_byte(int piece) {
  return piece * kPieceBytes + static_cast<int>(threadIdx.x) * kVectorBytes;
}

/// For a `place` below twice the ring's `size`. As a minimum it would leave the uniform registers.
__device__ __forceinline__ int in_ring(int place, int size) {
  return place >= size ? place - size : place;
}

}  // namespace stencils::rings
