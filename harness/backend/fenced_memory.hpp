#pragma once

#include "harness/backend/backend.hpp"

namespace stencils::harness {

/// `Backend::allocate_fenced` for the current device.
Memory allocate_fenced_on_device();

}  // namespace stencils::harness
