// Windows of bytes that are too large for the strips.
//
// A block walks down a strip of up to 1152 columns, and its warps form a pipeline in which
// each kind is a step of 8 rows behind the one before:
//
//     loaders        image -> ring            apply the border
//     column warps   ring  -> tile            align the rows, and sum down the columns in 16 bits
//     row warps      tile  -> image           running sums along the rows, and the division
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "library/box_mean/job.hpp"
#include "library/box_mean/rings/plan.hpp"
#include "stencils/stream.hpp"

namespace stencils::rings {

/// In elements. Beyond it, the halo takes over the block.
inline constexpr int kLongestReach = 384;
/// Beyond it, a column's sum does not fit 16 bits.
inline constexpr int kLargestRadius = 128;

/// Whether it takes the job's shape and options. Needs no device.
template <class T>
constexpr bool is_in_range(const Job<T>& job) {
  constexpr int kShortestRow = 16;
  // A loader fills no more than that of the border, and a short row has it on both sides.
  const int sides = job.in.row_elements() < kLongestRow ? 2 : 1;
  return sizeof(T) == 1 && job.is_compact() && job.x.is_whole() && job.y.is_whole() &&
         sides * job.x.radius * job.in.channels <= kLongestReach &&
         std::max(job.x.radius, job.y.radius) <= kLargestRadius &&
         job.in.row_elements() >= kShortestRow;
}

/// For the current device, unless the job is out of range or no block can hold a step's rows.
std::optional<Plan> plan_for(const Job<std::uint8_t>& job);

void run(const Job<std::uint8_t>& job, const Plan& plan, Stream stream);

}  // namespace stencils::rings
