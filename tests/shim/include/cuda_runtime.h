// Stands in for CUDA's header, so that kernel sources compile as C++ and run under sanitizers.
#pragma once

#include "tests/shim/device_code.hpp"  // IWYU pragma: export
#include "tests/shim/runtime.hpp"      // IWYU pragma: export
