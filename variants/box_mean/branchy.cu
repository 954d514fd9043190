// Radius 1 written out in full: one branch for the inside, one for each edge and one for each
// corner, each with its own taps and its own constant divisor.
//
// A pixel costs 9 loads and no loop, and all 9 are in flight at once. Only warps on the border
// diverge, so the branches are nearly free, and it beats every kernel that loops over the window.

#include "variants/box_mean/images.hpp"
#include "variants/grids.cuh"

namespace stencils::variants {
namespace {

template <class T, class Sum>
__global__ void branchy(int first_row, ImageView<const T> in, ImageView<T> out, Plain plain) {
  const int x = pixel_x();
  const int y = pixel_y(first_row);
  if (x >= plain.width || y >= plain.height) return;

  const T* const centre = in.row(y) + x;
  const auto at = [&](int dx, int dy) -> Sum { return centre[dy * in.pitch + dx]; };
  const auto put = [&](Sum sum, int count) {
    out.row(y)[x] = mean_of<T>(sum, count, plain.rounding);
  };
  const bool left = x == 0;
  const bool right = x == plain.width - 1;
  const bool top = y == 0;
  const bool bottom = y == plain.height - 1;

  if (!left && !right && !top && !bottom) {
    put(at(-1, -1) + at(0, -1) + at(1, -1) +   //
            at(-1, 0) + at(0, 0) + at(1, 0) +  //
            at(-1, 1) + at(0, 1) + at(1, 1),
        9);
  } else if ((left && right) || (top && bottom)) {
    // An image of one row or one column has no corners of four.
    put(at(0, 0) + (left ? 0 : at(-1, 0)) + (right ? 0 : at(1, 0)) +  //
            (top ? 0 : at(0, -1)) + (bottom ? 0 : at(0, 1)),
        static_cast<int>(plain.count(x, y)));
  } else if (top && left) {
    put(at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1), 4);
  } else if (top && right) {
    put(at(-1, 0) + at(0, 0) + at(-1, 1) + at(0, 1), 4);
  } else if (bottom && left) {
    put(at(0, -1) + at(1, -1) + at(0, 0) + at(1, 0), 4);
  } else if (bottom && right) {
    put(at(-1, -1) + at(0, -1) + at(-1, 0) + at(0, 0), 4);
  } else if (top) {
    put(at(-1, 0) + at(0, 0) + at(1, 0) + at(-1, 1) + at(0, 1) + at(1, 1), 6);
  } else if (bottom) {
    put(at(-1, -1) + at(0, -1) + at(1, -1) + at(-1, 0) + at(0, 0) + at(1, 0), 6);
  } else if (left) {
    put(at(0, -1) + at(1, -1) + at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1), 6);
  } else {
    put(at(-1, -1) + at(0, -1) + at(-1, 0) + at(0, 0) + at(-1, 1) + at(0, 1), 6);
  }
}

Refusal refuses(const BoxMeanProblem& problem) {
  if (problem.options.radius != Radius(1)) return "it is written out for radius 1 alone";
  return Plain::refuses(problem);
}

Launch prepare(const BoxMeanCall& call) {
  return with_images(call, [&]<class T, class Sum>(auto in, ImageView<T> out, Sum) {
    return PixelGrid(in.width, in.height, call.block)
        .bind(branchy<T, Sum>, in, out, Plain::of(call.problem));
  });
}

const Registration<BoxMeanCall> registration({
    .name = "branchy",
    .summary = "a branch for each corner, each edge and the inside",
    .supports = "radius 1, border valid, 1 channel",
    .block = BlockShape{16, 16},
    .refuses = refuses,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
