#pragma once

#include "variants/box_mean/images.hpp"

namespace stencils::variants {

/// The loop of `radius_loop.cu`, for the variants that differ from it only in which thread makes a
/// pixel or in how it reads one: `reader(row)(dx)` is the pixel in `row` and column `x + dx`.
template <class T, class Sum, class Reader>
__device__ T window_mean(int x, int y, const Plain& plain, Reader reader) {
  Sum sum = 0;
  CountFor<Sum> count = 0;
  for (int dy = -plain.radius_y; dy <= plain.radius_y; ++dy) {
    const auto read = reader(y + dy);
    for (int dx = -plain.radius_x; dx <= plain.radius_x; ++dx) {
      if (plain.holds(x + dx, y + dy)) {
        sum += read(dx);
        ++count;
      }
    }
  }
  return mean_of<T>(sum, count, plain.rounding);
}

}  // namespace stencils::variants
