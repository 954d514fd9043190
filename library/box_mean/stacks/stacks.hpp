// Small windows on narrow images of bytes and batches of small ones, whose rows follow each other
// with no gap. To a block they are one stack of rows, which it copies in and out as a plain range
// of memory, whatever their width. The tensor cores sum along the rows, with a matrix that has the
// border in it.
#pragma once

#include <cstdint>
#include <optional>

#include "library/box_mean/job.hpp"
#include "library/box_mean/stacks/plan.hpp"
#include "stencils/stream.hpp"

namespace stencils::stacks {

/// Whether it takes the job's shape and options. Needs no device.
template <class T>
constexpr bool is_in_range(const Job<T>& job) {
  return sizeof(T) == 1 && job.y.is_near() &&
         job.batch.count * job.in.height < std::int64_t{1} << 30 &&
         takes(job.in.channels, job.x, job.y);
}

/// For the current device, unless the job is out of range, has gaps between its rows or images, or
/// has a window that no block can hold.
inline std::optional<Plan> plan_for(const Job<std::uint8_t>& job) {
  if (!is_in_range(job) || !is_dense(job.in, job.batch.in_stride, job.batch.count) ||
      !is_dense(job.out, job.batch.out_stride, job.batch.count)) {
    return std::nullopt;
  }
  const auto elements = static_cast<int>(job.in.row_elements());
  const Stack stack{.row_bytes = elements,
                    .height = static_cast<int>(job.y.size),
                    .images = static_cast<int>(job.batch.count),
                    .radius_y = static_cast<int>(job.y.radius),
                    .wraps = job.y.border == Border::wrap};
  const bool tiles_are_aligned =
      rows_are_aligned(job, kTileElements) && elements % kTileElements == 0;
  return make_plan(stack, tiles_are_aligned, current_limits());
}

/// Needs tensor cores.
void run(const Job<std::uint8_t>& job, const Plan& plan, Stream stream);

}  // namespace stencils::stacks
