// The radius loop from a flat index. The grid is sized to the device, not to the image, and each
// thread strides over the pixels, so no image is too wide or too tall for one launch.
//
// A pixel costs (2r + 1)^2 loads and a division to find its row. A warp reads 32 neighbours of one
// row, which coalesces well, but a block shares no rows in L1 as a square one does.

#include "variants/box_mean/window_loop.cuh"
#include "variants/grids.cuh"

namespace stencils::variants {
namespace {

template <class T, class Sum>
__global__ void grid_stride(ImageView<const T> in, ImageView<T> out, Plain plain) {
  for (std::int64_t i = flat_thread(); i < in.width * in.height; i += flat_threads()) {
    const auto y = static_cast<int>(i / in.width);
    const auto x = static_cast<int>(i - y * in.width);
    out.row(y)[x] = window_mean<T, Sum>(x, y, plain, [&](int row) {
      return [centre = in.row(row) + x](int dx) { return centre[dx]; };
    });
  }
}

Launch prepare(const BoxMeanCall& call) {
  return with_images(call, [&]<class T, class Sum>(auto in, ImageView<T> out, Sum) {
    return bind_kernel(grid_stride<T, Sum>, striding_shape(in.width * in.height, call.block), in,
                       out, Plain::of(call.problem));
  });
}

const Registration<BoxMeanCall> registration({
    .name = "grid_stride",
    .summary = "the radius loop from a flat index, in a grid-stride loop",
    .supports = Plain::kSupports,
    .block = BlockShape{256},
    .refuses = Plain::refuses,
    .work = window_work,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
