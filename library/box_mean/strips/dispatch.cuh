// Picks a job's strip kernel, divides the image for it, and launches it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "library/box_mean/strips/kernel.cuh"
#include "library/box_mean/strips/strips.hpp"

namespace stencils::strips {

template <class Shape, class T>
Arguments<T> divide_image(const Job<T>& job) {
  const int row_elements = static_cast<int>(job.in.row_elements());
  const int end = (row_elements - Shape::kMargin - Shape::kOrigin) / Shape::kElements;
  // Where an unaligned row's vectors start varies by up to one vector.
  const int slack = Shape::kAligned ? 0 : 1;
  const bool has_inside = end - Shape::kFirstVector > 2 * slack;
  // An unaligned load may run on into the next row, or start in the one before.
  const int row_margin = static_cast<int>(job.y.radius) + slack;
  const int batches = std::max(static_cast<int>(job.in.height) - 2 * row_margin, 0) / Shape::kBatch;
  const auto count = static_cast<std::uint32_t>(job.x.full_count() * job.y.full_count());
  std::uint32_t multiplier = 0;
  if constexpr (!kIsFloat<T>) multiplier = DividerFor<Shape>::multiplier_for(count);
  return {
      .in = job.in,
      .out = job.out,
      .x = NearAxis(job.x),
      .y = NearAxis(job.y),
      .rounding = job.rounding,
      .batch = job.batch,
      .bias = rounding_term(count, job.rounding),
      .multiplier = multiplier,
      .end_vector = has_inside ? end : 0,
      .first_row = row_margin,
      .end_row = row_margin + batches * Shape::kBatch,
      .inside_warps = has_inside ? ceil_div(end - slack, Shape::kStoringLanes) : 0,
      .rows_per_strip = Shape::kBatch,
      .prefetches = false,
      .left_end = has_inside ? Shape::kMargin + slack * (Shape::kElements - 1) : row_elements,
      .right_begin = has_inside ? Shape::kOrigin + (end - slack) * Shape::kElements : row_elements,
      .cap_rows = 0,
      .layer_rows = 0,
  };
}

/// The rows of a strip of integers in a large image. With fewer it would mostly load its halo, and
/// with more the warps would scatter over memory's pages.
template <class Shape>
constexpr int best_rows(int radius_y) {
  if (!Shape::kAligned) return 8;
  if (Shape::kBatch == 2) {
    // Wider pixels and narrower windows leave more time for the halo.
    constexpr int kTallest = sizeof(typename Shape::Pixel) * (Shape::kRadius == 0 ? 3 : 1);
    return radius_y <= kTallest ? 4 : 6;
  }
  return Shape::kReach > 16 || Shape::kRadius > 8 ? 12 : 8;
}

/// Picks the rows of a strip of integers, for an inside that takes `warps_across`.
template <class Shape, class T>
void fit_strips(std::int64_t warps_across, Arguments<T>& a) {
  const int resident = device_attribute(cudaDevAttrMultiProcessorCount) * kWarpsPerBlock *
                       Shape::kBlocksPerMultiprocessor;
  const auto waves = [&](int rows) {
    return ceil_div(ceil_div(a.end_row - a.first_row, rows) * warps_across, resident);
  };
  const int best = best_rows<Shape>(a.y.radius);
  // A small image is done in one wave of warps, as short as it can be with the GPU kept full.
  int rows = Shape::kBatch;
  while (rows <= 2 * best && waves(rows) > 1) rows += Shape::kBatch;
  a.rows_per_strip = rows > 2 * best ? best : rows;
  // It pays in the shortest strips, and over several waves where shifting leaves room for few
  // warps.
  constexpr int kFewestPrefetchingWaves = 5;
  a.prefetches = rows == Shape::kBatch ||
                 (!Shape::kAligned && waves(a.rows_per_strip) >= kFewestPrefetchingWaves);
}

template <class Shape, class T>
void run_shape(const Job<T>& job, Stream stream) {
  Arguments<T> a = divide_image<Shape>(job);
  const int warps_across = a.inside_warps + side_warps<Shape>(a);
  if constexpr (!kIsFloat<T>) fit_strips<Shape>(warps_across * job.batch.count, a);
  a.cap_rows = round_up(ceil_div(cap_warps<Shape>(a), warps_across), kWarpsPerBlock);
  const std::int64_t block_rows =
      ceil_div(a.cap_rows + ceil_div(a.end_row - a.first_row, a.rows_per_strip), kWarpsPerBlock);
  const std::int64_t layers = ceil_div(block_rows, kMaxGridYZ);
  dim3 grid(warps_across, ceil_div(block_rows, layers));
  if (layers > 1) {
    a.layer_rows = grid.y;
    a.batch = {};
  }
  const auto launch_part = [&](const Job<T>& part) {
    a.in = part.in;
    a.out = part.out;
    grid.z = layers * part.batch.count;
    launch(blur_strips<Shape>, {grid, dim3(kWarpSize, kWarpsPerBlock)}, stream, a);
  };
  in_launches(job, launch_part, layers > 1 ? 1 : kImagesInLaunch);
}

/// Steps through the radii down until it has the job's kernel.
template <int kChannels, int kRadius, int kDown = 0, class T>
void dispatch_down(const Job<T>& job, Stream stream) {
  if constexpr (kIsFloat<T> ? has_kernel<T>(kChannels, kRadius, kDown) : kDown == kRadius) {
    if (!kIsFloat<T> || job.y.radius == kDown) {
      rows_are_aligned(job, kVectorBytes)
          ? run_shape<Shape<T, kRadius, kDown, kChannels, true>>(job, stream)
          : run_shape<Shape<T, kRadius, kDown, kChannels, false>>(job, stream);
      return;
    }
  }
  if constexpr (kDown < largest_radius<T>(kChannels)) {
    dispatch_down<kChannels, kRadius, kDown + 1>(job, stream);
  }
}

/// The same for the channels and the radii across.
template <int kChannels = 1, int kRadius = 0, class T>
void dispatch(const Job<T>& job, Stream stream) {
  if (job.in.channels != kChannels) {
    if constexpr (kRadius == 0 && kChannels < kMaxChannels) dispatch<kChannels + 1>(job, stream);
  } else if (job.x.radius != kRadius) {
    if constexpr (kRadius < largest_radius<T>(kChannels))
      dispatch<kChannels, kRadius + 1>(job, stream);
  } else {
    dispatch_down<kChannels, kRadius>(job, stream);
  }
}

}  // namespace stencils::strips
