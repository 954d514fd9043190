// The radius loop with every load through `__ldg`, the read-only path.
//
// A pixel costs (2r + 1)^2 loads. On Kepler that path had a cache which plain loads bypassed. Since
// Volta both go through the same L1, so there is nothing left to win. There is something to lose:
// the compiler works out each load's address afresh, which costs a third more instructions.

#include "variants/box_mean/window_loop.cuh"
#include "variants/grids.cuh"

namespace stencils::variants {
namespace {

template <class T, class Sum>
__global__ void ldg(int first_row, ImageView<const T> in, ImageView<T> out, Plain plain) {
  const int x = pixel_x();
  const int y = pixel_y(first_row);
  if (!plain.holds(x, y)) return;
  out.row(y)[x] = window_mean<T, Sum>(x, y, plain, [&](int row) {
    return [centre = in.row(row) + x](int dx) { return __ldg(centre + dx); };
  });
}

Launch prepare(const BoxMeanCall& call) {
  return with_images(call, [&]<class T, class Sum>(auto in, ImageView<T> out, Sum) {
    return PixelGrid(in.width, in.height, call.block)
        .bind(ldg<T, Sum>, in, out, Plain::of(call.problem));
  });
}

const Registration<BoxMeanCall> registration({
    .name = "ldg",
    .summary = "the radius loop through the read-only cache",
    .supports = Plain::kSupports,
    .block = BlockShape{16, 16},
    .refuses = Plain::refuses,
    .work = window_work,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
