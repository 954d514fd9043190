// Small windows on narrow images and batches of small ones, whose rows follow each other with no
// gap. To a block they are one stack of rows, which it copies in and out as a plain range of
// memory, whatever their width. In between, bytes go through `matrices`, and pixels of 16 bits
// through `quads`.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "library/box_mean/job.hpp"
#include "library/box_mean/pixel_types.hpp"
#include "library/box_mean/stacks/matrices/plan.hpp"
#include "library/box_mean/stacks/quads/plan.hpp"
#include "stencils/stream.hpp"

namespace stencils::stacks {

template <class T>
using Plan = std::conditional_t<sizeof(T) == 1, matrices::Plan, quads::Plan>;

/// Whether it takes the job's shape and options. Needs no device.
template <class T>
constexpr bool is_in_range(const Job<T>& job) {
  return sizeof(T) <= 2 && job.x.border != Border::wrap && job.y.is_near() &&
         job.batch.count * job.in.height < std::int64_t{1} << 30 &&
         (sizeof(T) == 1 ? matrices::takes : quads::takes)(job.in.channels, job.x, job.y);
}

/// For the current device, unless the job is out of range, has gaps between its rows or images, or
/// has a window that no block can hold.
template <class T>
std::optional<Plan<T>> plan_for(const Job<T>& job) {
  if (!is_in_range(job) || !is_dense(job.in, job.batch.in_stride, job.batch.count) ||
      !is_dense(job.out, job.batch.out_stride, job.batch.count)) {
    return std::nullopt;
  }
  const auto elements = static_cast<int>(job.in.row_elements());
  const Stack stack{.row_bytes = elements * int{sizeof(T)},
                    .height = static_cast<int>(job.y.size),
                    .images = static_cast<int>(job.batch.count),
                    .radius_y = static_cast<int>(job.y.radius)};
  if constexpr (sizeof(T) == 1) {
    const bool tiles_are_aligned =
        rows_are_aligned(job, matrices::kTileElements) && elements % matrices::kTileElements == 0;
    return matrices::make_plan(stack, tiles_are_aligned, current_limits());
  } else {
    return quads::make_plan(stack, job.in.channels, current_limits());
  }
}

/// Needs tensor cores.
void run(const Job<std::uint8_t>& job, const matrices::Plan& plan, Stream stream);

template <class T>
void run(const Job<T>& job, const quads::Plan& plan, Stream stream);

}  // namespace stencils::stacks
