// How long a plan takes, in microseconds. The weights are fitted to Hopper's cold times on random
// problems, and those of memory to the H100's.
#pragma once

#include "library/box_mean/rings/plan.hpp"

namespace stencils::rings {

/// Of a block in an outer strip, or in an inner one.
double time_of_block(const Task& task, const Plan& plan, bool is_outer);

/// From the time of the slowest `block`.
double predict_time(const Task& task, const DeviceLimits& device, const Plan& plan, double block);

}  // namespace stencils::rings
