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
  const int first = Shape::kMargin;
  const int end = row_elements / Shape::kElements - Shape::kMargin;
  // Where an unaligned row's vectors start varies by up to one vector.
  const int slack = Shape::kAligned ? 0 : 1;
  const bool has_inside = end - first > 2 * slack;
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
      .first_vector = first,
      .end_vector = has_inside ? end : 0,
      .first_row = row_margin,
      .end_row = row_margin + batches * Shape::kBatch,
      .inside_warps = has_inside ? ceil_div(end - slack, Shape::kStoringLanes) : 0,
      .rows_per_strip = 0,
      .left_end = has_inside ? (first + slack) * Shape::kElements : row_elements,
      .right_begin = has_inside ? (end - slack) * Shape::kElements : row_elements,
      .cap_rows = 0,
      .layer_rows = 0,
  };
}

/// The rows of a strip, for an image whose inside has `rows` and takes `warps_across`.
template <class Shape>
int strip_rows(int rows, std::int64_t warps_across, [[maybe_unused]] int radius_y) {
  if constexpr (kIsFloat<typename Shape::Pixel>) {
    return Shape::kBatch;
  } else {
    const auto warps = [&](int height) { return ceil_div(rows, height) * warps_across; };
    const int resident = device_attribute(cudaDevAttrMultiProcessorCount) * kWarpsPerBlock *
                         Shape::kBlocksPerMultiprocessor;
    // Short, so that L1 still has the rows that leave. But shifting the halo's rows costs more.
    const bool halo_costs =
        !Shape::kAligned && (sizeof(typename Shape::Pixel) == 1 || radius_y > 6);
    int height = halo_costs ? 16 : 8;
    // A small image is done in one wave of warps, as short as it can be with the GPU kept full.
    if (warps(height) > resident && warps(2 * height) <= resident) return 2 * height;
    while (height > kShortestStrip && warps(height / 2) <= resident) height /= 2;
    return height;
  }
}

template <class Shape, class T>
void run_shape(const Job<T>& job, Stream stream) {
  Arguments<T> a = divide_image<Shape>(job);
  const int warps_across = a.inside_warps + side_warps<Shape>(a);
  a.rows_per_strip =
      strip_rows<Shape>(a.end_row - a.first_row, warps_across * job.batch.count, a.y.radius);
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
