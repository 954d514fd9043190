// Large windows at a cost that depends neither on the radius nor on the channels.
//
// A block makes a band of whole rows, so it has no halo to its left and right. In place of the
// halo above and below, a first pass over the image leaves in a table the column sums that each
// band starts from.
#pragma once

#include <cstddef>
#include <optional>

#include "library/box_mean/bands/plan.hpp"
#include "library/box_mean/job.hpp"
#include "stencils/stream.hpp"

namespace stencils::bands {

/// Whether the kernels' arithmetic covers the job, on whatever device.
template <class T>
bool is_in_range(const Job<T>& job);

/// For the current device, unless the job is out of range or no block can hold its window.
/// It depends on the job's shape and options alone.
template <class T>
std::optional<Plan> plan_for(const Job<T>& job);

/// Includes room to align the memory.
std::size_t scratch_bytes(const Plan& plan);

template <class T>
void run(const Job<T>& job, const Plan& plan, std::byte* scratch, Stream stream);

}  // namespace stencils::bands
