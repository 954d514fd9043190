// One thread a pixel, and a loop over its window that skips what lies outside and counts the rest.
// It is the kernel that everybody writes first, and the baseline of every speed-up.
//
// A pixel costs (2r + 1)^2 loads. Nearly all of them hit L1, so the limit is the rate at which
// loads and their bounds tests issue, not memory. It is never the fastest.

#include "variants/box_mean/images.hpp"
#include "variants/grids.cuh"

namespace stencils::variants {
namespace {

template <class T, class Sum>
__global__ void radius_loop(int first_row, ImageView<const T> in, ImageView<T> out, Plain plain) {
  const int x = pixel_x();
  const int y = pixel_y(first_row);
  if (x >= plain.width || y >= plain.height) return;

  Sum sum = 0;
  CountFor<Sum> count = 0;
  for (int row = y - plain.radius_y; row <= y + plain.radius_y; ++row) {
    if (row < 0 || row >= plain.height) continue;
    for (int column = x - plain.radius_x; column <= x + plain.radius_x; ++column) {
      if (column < 0 || column >= plain.width) continue;
      sum += in.row(row)[column];
      ++count;
    }
  }
  out.row(y)[x] = mean_of<T>(sum, count, plain.rounding);
}

// The other borders and several channels have a kernel of their own, so that they cost the plain
// case nothing.

/// The sum of `value(i)` over the pixels `i` that one side of the window around `centre` holds.
template <class Sum, class Value>
__device__ Sum sum_along(const Axis& axis, std::int64_t centre, Value value) {
  const auto sum_from_to = [&](std::int64_t first, std::int64_t last) {
    Sum sum = 0;
    if (first >= 0 && last < axis.size) {
      for (std::int64_t i = first; i <= last; ++i) sum += value(i);
    } else {
#pragma unroll 1
      for (std::int64_t i = first; i <= last; ++i) {
        const std::int64_t source = source_index(i, axis.size, axis.border);
        if (source != kNoSource) sum += value(source);
      }
    }
    return sum;
  };
  const Sum sum = sum_from_to(centre - axis.radius, centre + axis.radius);
  if (axis.repeats == 0) return sum;
  // Under `replicate` the repeated part is the first pixel and the last.
  const std::int64_t period = border_period(axis.size, axis.border);
  Sum repeated = 0;
#pragma unroll 1
  for (std::int64_t i = 0; i < (period == 0 ? 2 : period); ++i) {
    repeated +=
        value(period == 0 ? i * (axis.size - 1) : near_source_index(i, axis.size, axis.border));
  }
  return sum + repeated * static_cast<Sum>(axis.repeats);
}

template <class T, class Sum>
__global__ void __launch_bounds__(1024)
    radius_loop_any(std::int64_t first_row, ImageView<const T> in, ImageView<T> out, Axis across,
                    Axis down, Rounding rounding) {
  const auto x = pixel_x<std::int64_t>();
  const auto y = pixel_y(first_row);
  if (x >= in.width || y >= in.height) return;

  for (int channel = 0; channel < in.channels; ++channel) {
    const Sum sum = sum_along<Sum>(down, y, [&](std::int64_t row) {
      const T* const pixels = in.row(row) + channel;
      return sum_along<Sum>(across, x,
                            [&](std::int64_t column) { return pixels[column * in.channels]; });
    });
    out.row(y)[x * in.channels + channel] =
        mean_of<T>(sum, across.count(x) * down.count(y), rounding);
  }
}

Launch prepare(const BoxMeanCall& call) {
  const BoxMeanProblem& problem = call.problem;
  return with_images(call, [&]<class T, class Sum>(auto in, ImageView<T> out, Sum) -> Launch {
    const PixelGrid grid(in.width, in.height, call.block);
    if (!Plain::refuses(problem)) {
      return grid.bind(radius_loop<T, Sum>, in, out, Plain::of(problem));
    }
    return grid.bind(radius_loop_any<T, Sum>, in, out, axis_across(problem), axis_down(problem),
                     problem.options.rounding);
  });
}

const Registration<BoxMeanCall> registration({
    .name = "radius_loop",
    .summary = "one thread a pixel, looping over its window",
    .supports = "everything",
    .block = BlockShape{16, 16},
    .work = window_work,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
