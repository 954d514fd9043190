// Builds a table of the sums of everything above and to the left of each pixel, by a scan down the
// columns and CUB's scan along the rows. Any window is then four entries of the table.
//
// A pixel costs three trips through memory at any radius. It wins when one table serves many radii,
// which a single blur does not use. Integer entries may wrap, as their differences stay exact.
// Float entries need double precision, and a NaN or an outlier spoils all that lies below and right
// of it.

#include <algorithm>
#include <cub/block/block_scan.cuh>
#include <type_traits>

#include "variants/box_mean/images.hpp"
#include "variants/grids.cuh"

namespace stencils::variants {
namespace {

template <class Sum>
using Entry = std::conditional_t<std::is_floating_point_v<Sum>, double, Sum>;

// There is only one thread a column, so blocks are small, to reach every multiprocessor, and each
// thread has many loads in flight.
constexpr int kColumnThreads = 64;
constexpr int kRowsInFlight = 32;
constexpr int kRowThreads = 256;

template <class T, class E>
__global__ void scan_columns(ImageView<const T> in, ImageView<E> table) {
  const std::int64_t x = flat_thread();
  if (x >= in.width) return;
  E sum = 0;
  for (std::int64_t top = 0; top < in.height; top += kRowsInFlight) {
    T pixels[kRowsInFlight];
#pragma unroll
    for (int i = 0; i < kRowsInFlight; ++i) pixels[i] = in.row(std::min(top + i, in.height - 1))[x];
#pragma unroll
    for (int i = 0; i < kRowsInFlight; ++i) {
      sum += pixels[i];
      if (top + i < in.height) table.row(top + i)[x] = sum;
    }
  }
}

/// One block a row.
template <class E>
__global__ void scan_rows(ImageView<E> table) {
  using Scan = cub::BlockScan<E, kRowThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  E* const row = table.row(blockIdx.x);
  E before = 0;
  for (std::int64_t left = 0; left < table.width; left += kRowThreads) {
    const std::int64_t x = left + threadIdx.x;
    E sum = x < table.width ? row[x] : 0;
    E total = 0;
    Scan(storage).InclusiveSum(sum, sum, total);
    if (x < table.width) row[x] = before + sum;
    before += total;
    __syncthreads();
  }
}

template <class T, class E>
__global__ void look_up(int first_row, ImageView<E> table, ImageView<T> out, Plain plain) {
  const int x = pixel_x();
  const int y = pixel_y(first_row);
  if (!plain.holds(x, y)) return;

  const auto at = [&](int i, int j) -> E { return i < 0 || j < 0 ? 0 : table.row(j)[i]; };
  const int left = x - plain.radius_x - 1;
  const int top = y - plain.radius_y - 1;
  const int right = std::min(x + plain.radius_x, plain.width - 1);
  const int bottom = std::min(y + plain.radius_y, plain.height - 1);
  const E sum = (at(right, bottom) - at(left, bottom)) - (at(right, top) - at(left, top));
  out.row(y)[x] = mean_of<T>(sum, plain.count(x, y), plain.rounding);
}

ErrorBound error_bound(const BoxMeanProblem& problem) {
  const Plain plain = Plain::of(problem);
  // An entry is up to the whole image's sum, rounded at each step down a column and along a row.
  const double roundings = plain.height + ceil_div(plain.width, kRowThreads) + 16.0;
  const double entry_error = 0x1p-53 * roundings * static_cast<double>(problem.elements());
  return {0x1p-23 + 4 * entry_error / static_cast<double>(plain.count(0, 0)),
          "a window is a difference of sums over most of the image"};
}

std::size_t scratch_bytes(const BoxMeanProblem& problem) {
  return bytes_of_sums(problem) * (problem.type == ElementType::f32 ? 2 : 1);
}

Launch prepare(const BoxMeanCall& call) {
  return with_images(call, [&]<class T, class Sum>(auto in, ImageView<T> out, Sum) {
    using E = Entry<Sum>;
    const ImageView<E> table = scratch_image<E>(call, in.width, in.height);
    const auto column_blocks = static_cast<unsigned>(ceil_div(in.width, kColumnThreads));
    return in_turn(
        bind_kernel(scan_columns<T, E>, {column_blocks, kColumnThreads}, in, table),
        bind_kernel(scan_rows<E>, {static_cast<unsigned>(in.height), kRowThreads}, table),
        PixelGrid(in.width, in.height, {32, 8})
            .bind(look_up<T, E>, table, out, Plain::of(call.problem)));
  });
}

const Registration<BoxMeanCall> registration({
    .name = "summed_area",
    .summary = "four entries of a table of sums, flat in the radius",
    .supports = Plain::kSupports,
    .shared_memory = true,
    .robust = false,
    .refuses = Plain::refuses,
    .error_bound = error_bound,
    .scratch_bytes = scratch_bytes,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
