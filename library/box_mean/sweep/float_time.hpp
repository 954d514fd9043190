#pragma once

#include "library/box_mean/sweep/plan.hpp"
#include "library/device/limits.hpp"

namespace stencils::sweep {

/// How long a `plan` for floats takes, in microseconds, mostly to within a tenth. A multiprocessor
/// holds `resident` of its blocks.
double predict_float_time(const Task& task, const DeviceLimits& device, const Plan& plan,
                          int resident);

}  // namespace stencils::sweep
