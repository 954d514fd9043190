// A thread slides its window down a column: it adds the pixel that enters and subtracts the one
// that leaves. It writes the sums transposed, so the same kernel run again does the rows, and both
// passes read and write whole cache lines.
//
// A pixel costs two loads and two additions a pass at any radius, which makes it the fastest of
// the simple kernels from radius 2 up. Integer sums are exact. Float sums drift, and a NaN or an
// outlier that has entered one spoils it to the end of its band.

#include <algorithm>

#include "variants/box_mean/images.hpp"
#include "variants/grids.cuh"

namespace stencils::variants {
namespace {

// A block is one warp, which transposes a square of this side.
constexpr int kTile = kWarpSize;

/// One direction of the blur, as the pass that runs down its input's columns sees it.
struct Pass {
  int columns;
  int rows;
  int radius;

  /// Rows that one thread slides over. Its first window is summed from nothing, which a band of
  /// one window's length pays for; a longer one would leave fewer threads.
  [[nodiscard]] constexpr int band() const {
    return round_up(std::max(2 * radius + 1, 2 * kTile), kTile);
  }

  [[nodiscard]] LaunchShape shape() const {
    return {static_cast<unsigned>(ceil_div(columns, kTile) * ceil_div(rows, band())), kTile};
  }
};

/// Calls `put(column, row, sum)` for each window, with neighbouring rows in neighbouring threads.
template <class Sum, class In, class Put>
__device__ void slide(ImageView<In> in, Pass pass, Put put) {
  // The extra column puts a column's elements in different banks.
  __shared__ Sum tile[kTile][kTile + 1];
  const auto lane = static_cast<int>(threadIdx.x);
  const int tiles_across = ceil_div(pass.columns, kTile);
  const int left = static_cast<int>(blockIdx.x) % tiles_across * kTile;
  const int top = static_cast<int>(blockIdx.x) / tiles_across * pass.band();
  const int bottom = std::min(top + pass.band(), pass.rows);
  const In* const column = in.data + std::min(left + lane, pass.columns - 1);
  const auto at = [&](int y) -> Sum { return y >= 0 && y < pass.rows ? column[y * in.pitch] : 0; };

  Sum sum = 0;
#pragma unroll 16
  for (int y = top - pass.radius - 1; y < top + pass.radius; ++y) sum += at(y);

  for (int y = top; y < bottom; y += kTile) {
#pragma unroll 16
    for (int i = 0; i < kTile; ++i) {
      sum += at(y + i + pass.radius) - at(y + i - pass.radius - 1);
      tile[i][lane] = sum;
    }
    __syncwarp();
    for (int i = 0; i < kTile && left + i < pass.columns; ++i) {
      if (y + lane < bottom) put(left + i, y + lane, tile[lane][i]);
    }
    __syncwarp();
  }
}

template <class T, class Sum>
__global__ void first_pass(ImageView<const T> in, ImageView<Sum> transposed, Pass pass) {
  slide<Sum>(in, pass, [&](int x, int y, Sum sum) { transposed.row(x)[y] = sum; });
}

template <class T, class Sum>
__global__ void second_pass(ImageView<Sum> transposed, ImageView<T> out, Pass pass, Plain plain) {
  slide<Sum>(transposed, pass, [&](int y, int x, Sum sum) {
    out.row(y)[x] = mean_of<T>(sum, plain.count(x, y), plain.rounding);
  });
}

Pass down(const Plain& plain) {
  return {plain.width, plain.height, plain.radius_y};
}

Pass across(const Plain& plain) {
  return {plain.height, plain.width, plain.radius_x};
}

ErrorBound error_bound(const BoxMeanProblem& problem) {
  const auto roundings = [](Pass pass) {
    return 2.0 * pass.radius + 1 + 2.0 * std::min(pass.band(), pass.rows);
  };
  const Plain plain = Plain::of(problem);
  // Each rounding is 2^-24 of a full window's sum, and a corner divides by a quarter of its count.
  return {4 * 0x1p-24 * (roundings(down(plain)) + roundings(across(plain))),
          "a running sum keeps the rounding error of every step of its band"};
}

Launch prepare(const BoxMeanCall& call) {
  return with_images(call, [&]<class T, class Sum>(auto in, ImageView<T> out, Sum) {
    const Plain plain = Plain::of(call.problem);
    const ImageView<Sum> transposed = scratch_image<Sum>(call, in.height, in.width);
    const Pass first = down(plain);
    const Pass second = across(plain);
    return in_turn(
        bind_kernel(first_pass<T, Sum>, first.shape(), in, transposed, first),
        bind_kernel(second_pass<T, Sum>, second.shape(), transposed, out, second, plain));
  });
}

const Registration<BoxMeanCall> registration({
    .name = "running_sum",
    .summary = "a sliding sum in each direction, flat in the radius",
    .supports = Plain::kSupports,
    .shared_memory = true,
    .robust = false,
    .refuses = Plain::refuses,
    .error_bound = error_bound,
    .scratch_bytes = bytes_of_sums,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
