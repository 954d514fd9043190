// How a step's column sums lie in shared memory. They are written by column and read by row, and
// each layout keeps both free of bank conflicts.
#pragma once

#include "library/box_mean/runs/tile.hpp"
#include "library/box_mean/sweep/plan.hpp"

namespace stencils::sweep {

/// Floats: a column's rows lie side by side, with one word of padding.
inline constexpr int kFloatColumnStride = kGeometry<float>.rows + 1;

/// Runs of an even number of interleaved channels would all start in the same bank, so those lie in
/// planes.
constexpr bool has_planes(int channels) {
  return channels % 2 == 0;
}

/// The most words that all planes together are padded by.
inline constexpr int kPlanePadding = 32;

/// Where a `column` starts, among so many `columns` that are an odd `stride` of words long.
template <int kChannels>
constexpr int place_of_column(unsigned column, unsigned columns, int stride) {
  if (!has_planes(kChannels)) return static_cast<int>(column) * stride;
  const unsigned plane = columns / kChannels * stride | kPlanePadding / kChannels;
  return static_cast<int>(column % kChannels * plane + column / kChannels * stride);
}

/// The columns from one pixel to the next.
template <int kChannels>
inline constexpr int kPixelColumns = has_planes(kChannels) ? 1 : kChannels;

/// Integers: two threads' packets make a run.
constexpr runs::TileLayout integer_tile(int run, int threads) {
  return {run, threads / 2};
}

}  // namespace stencils::sweep
