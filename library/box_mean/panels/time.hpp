#pragma once

#include "library/box_mean/panels/plan.hpp"
#include "library/device/limits.hpp"

namespace stencils::panels {

/// The predicted time of a `plan` that is complete but for that, and of whose blocks a
/// multiprocessor holds so many.
double microseconds_of(const Shape& shape, const Plan& plan, int resident,
                       const DeviceLimits& device);

}  // namespace stencils::panels
