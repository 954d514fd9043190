#pragma once

#include <optional>

#include "library/box_mean/job.hpp"
#include "library/box_mean/sweep/plan.hpp"
#include "stencils/stream.hpp"

namespace stencils::sweep {

/// Whether the kernel's 32-bit counts and sums hold the job's. Needs no device.
template <class T>
bool is_in_range(const Job<T>& job);

/// A plan for the current device, if the job is in range and a block can hold its window.
/// It depends on the job's shape and options alone.
template <class T>
std::optional<Plan> plan_for(const Job<T>& job);

template <class T>
void run(const Job<T>& job, const Plan& plan, Stream stream);

}  // namespace stencils::sweep
