#pragma once

namespace stencils {

/// A block's way through a band of rows, which are counted as offsets along it.
struct BandWalk {
  int start_row;
  /// 1 for a walk down, -1 for one up.
  int direction;
  int rows;

  /// For the `band` of so many `rows` from `top` on. Neighbouring bands run in opposite directions,
  /// to reach the rows they share together.
  static constexpr BandWalk through(int band, int top, int rows) {
    const bool upward = band % 2 == 0;
    return {upward ? top + rows - 1 : top, upward ? -1 : 1, rows};
  }

  [[nodiscard]] constexpr int row(int offset) const { return start_row + direction * offset; }

  /// How many rows of an image of that `height` lie behind the first.
  [[nodiscard]] constexpr int rows_behind(int height) const {
    return direction > 0 ? start_row : height - 1 - start_row;
  }
};

}  // namespace stencils
