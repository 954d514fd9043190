// How a step's column sums lie in shared memory. They are written by column and read by row, and
// each layout keeps both free of bank conflicts.
#pragma once

#include "library/box_mean/sweep/plan.hpp"

namespace stencils::sweep {

/// Floats: a column's rows lie side by side, with one word of padding.
inline constexpr int kFloatColumnStride = kGeometry<float>.rows + 1;

/// Integers: a row is made of quads, four sums that one instruction reads. A run spans several
/// quads; each has a plane of its own, in which the runs of a row lie side by side as slots.
struct IntegerTile {
  int planes;
  int slots;

  constexpr IntegerTile(int run, int threads) : planes(run / 4), slots(threads / 2) {}

  /// Slots of zeros before each plane: at least two, and staggering the planes' banks.
  [[nodiscard]] constexpr int padding() const { return 8 / planes; }
  [[nodiscard]] constexpr int plane_stride() const { return slots + padding(); }
  [[nodiscard]] constexpr int row_stride() const { return planes * plane_stride(); }

  /// Where the first row's quad `index` lies, in quads.
  [[nodiscard]] constexpr int quad(int index) const {
    return index % planes * plane_stride() + padding() + index / planes;
  }

  /// Lanes past the end of the last row read up to a warp's slots more, and discard them.
  [[nodiscard]] constexpr int words(int rows) const { return 4 * (rows * row_stride() + 34); }
};

/// Where the consecutive runs from some element of an integer tile's row lie.
struct RunSource {
  /// Of the first run. Slots below 0 hold zeros.
  int slot;
  /// From a run's slot to each of its quads, in bytes. One more quad lies a slot after the first.
  int offsets[4];
};

constexpr RunSource find_runs(const IntegerTile& tile, int first_element) {
  const int quad = first_element >> 2;
  const int plane = quad & (tile.planes - 1);
  RunSource source{(quad - plane) / tile.planes, {}};
  for (int j = 0; j < tile.planes; ++j) source.offsets[j] = 16 * tile.quad(plane + j);
  return source;
}

}  // namespace stencils::sweep
