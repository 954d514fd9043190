// Small windows on images of any shape and alignment. A block copies a panel to shared memory as
// whole vectors, and takes two turns there:
//
//     input -> sums down the columns -> tile -> sums along the rows -> means
//
// A thread walks down one column and then along one row, so an odd size leaves few of them idle.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "library/box_mean/job.hpp"
#include "library/box_mean/panels/plan.hpp"
#include "stencils/stream.hpp"

namespace stencils::panels {

/// Whether it takes the job's window and sizes. Needs no device.
template <class T>
constexpr bool is_in_range(const Job<T>& job) {
  const auto takes = [](const Axis& axis) {
    return axis.full_count() <= 2 * kLargestRadius + 1 && (axis.is_near() || axis.size > 1);
  };
  return takes(job.x) && takes(job.y) && job.has_short_lines() &&
         std::max(job.batch.count, std::max(job.in.pitch, job.out.pitch) * int{sizeof(T)}) <
             std::int64_t{1} << 30;
}

/// Whether a walk reads two neighbouring pixels of bytes at once.
template <class T>
bool pairs_pixels(const Job<T>& job) {
  return sizeof(T) == 1 && job.in.channels == 1 && job.in.width % 2 == 0 &&
         rows_are_aligned(job.in, job.batch.in_stride, 2);
}

/// Whether each two channels of bytes go as one of 16 bits. Their sums then share a word to the
/// end.
template <class T>
bool pairs_channels(const Job<T>& job) {
  return sizeof(T) == 1 && job.in.channels % 2 == 0 && rows_are_aligned(job, 2) &&
         (job.in.pitch | job.out.pitch) % 2 == 0 &&
         job.x.full_count() * job.y.full_count() * 0xff <= 0xffff;
}

template <class T>
Shape shape_of(const Job<T>& job) {
  const int in_element = pairs_channels(job) ? 2 : 1;
  return {.element_bytes = in_element * int{sizeof(T)},
          .is_float = kIsFloat<T>,
          .channels = job.in.channels / in_element,
          .x = job.x.uncut(),
          .y = job.y.uncut(),
          .images = static_cast<int>(job.batch.count),
          .in_pitch = static_cast<int>(job.in.pitch * sizeof(T)),
          .out_pitch = static_cast<int>(job.out.pitch * sizeof(T)),
          .is_stacked = job.batch.in_stride == job.in.pitch * job.in.height &&
                        job.batch.out_stride == job.out.pitch * job.in.height,
          .is_paired = pairs_pixels(job) || pairs_channels(job)};
}

/// For the current device, unless the job is out of range or no block can hold a panel.
template <class T>
std::optional<Plan> plan_for(const Job<T>& job) {
  if (!is_in_range(job)) return std::nullopt;
  return make_plan(shape_of(job), current_limits());
}

template <class T>
void run(const Job<T>& job, const Plan& plan, Stream stream);

}  // namespace stencils::panels
