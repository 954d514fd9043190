// Two passes: one sums along the rows into scratch memory, and one sums those sums down the
// columns.
//
// A pixel costs 2 (2r + 1) loads instead of (2r + 1)^2, and a second trip through memory, so it
// can never pass half the speed of a copy. It overtakes the square loops within the first few
// radii.

#include <algorithm>

#include "variants/box_mean/images.hpp"
#include "variants/grids.cuh"

namespace stencils::variants {
namespace {

template <class T, class Sum>
__global__ void sum_rows(int first_row, ImageView<const T> in, ImageView<Sum> sums, Plain plain) {
  const int x = pixel_x();
  const int y = pixel_y(first_row);
  if (!plain.holds(x, y)) return;

  const int last = std::min(x + plain.radius_x, plain.width - 1);
  Sum sum = 0;
  for (int i = std::max(x - plain.radius_x, 0); i <= last; ++i) sum += in.row(y)[i];
  sums.row(y)[x] = sum;
}

template <class T, class Sum>
__global__ void sum_columns(int first_row, ImageView<Sum> sums, ImageView<T> out, Plain plain) {
  const int x = pixel_x();
  const int y = pixel_y(first_row);
  if (!plain.holds(x, y)) return;

  const int last = std::min(y + plain.radius_y, plain.height - 1);
  Sum sum = 0;
  for (int j = std::max(y - plain.radius_y, 0); j <= last; ++j) sum += sums.row(j)[x];
  out.row(y)[x] = mean_of<T>(sum, plain.count(x, y), plain.rounding);
}

double work(const BoxMeanProblem& problem) {
  return static_cast<double>(problem.elements()) *
         (taps(axis_across(problem)) + taps(axis_down(problem)));
}

Launch prepare(const BoxMeanCall& call) {
  return with_images(call, [&]<class T, class Sum>(auto in, ImageView<T> out, Sum) {
    const Plain plain = Plain::of(call.problem);
    const ImageView<Sum> sums = scratch_image<Sum>(call, in.width, in.height);
    const PixelGrid grid(in.width, in.height, call.block);
    return in_turn(grid.bind(sum_rows<T, Sum>, in, sums, plain),
                   grid.bind(sum_columns<T, Sum>, sums, out, plain));
  });
}

const Registration<BoxMeanCall> registration({
    .name = "separable",
    .summary = "a pass along the rows, then one down the columns",
    .supports = Plain::kSupports,
    .block = BlockShape{32, 8},
    .refuses = Plain::refuses,
    .work = work,
    .scratch_bytes = bytes_of_sums,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
