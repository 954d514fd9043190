#pragma once

#include "variants/box_mean/images.hpp"

namespace stencils::variants {

/// The loop of `radius_loop.cu`, for the variants that differ from it only in which thread makes a
/// pixel or in how `load(column, row)` reads one.
template <class T, class Sum, class Load>
__device__ T window_mean(int x, int y, const Plain& plain, Load load) {
  Sum sum = 0;
  CountFor<Sum> count = 0;
  for (int row = y - plain.radius_y; row <= y + plain.radius_y; ++row) {
    for (int column = x - plain.radius_x; column <= x + plain.radius_x; ++column) {
      if (!plain.holds(column, row)) continue;
      sum += load(column, row);
      ++count;
    }
  }
  return mean_of<T>(sum, count, plain.rounding);
}

}  // namespace stencils::variants
