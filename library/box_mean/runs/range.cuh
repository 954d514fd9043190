#pragma once

#include <cstdint>
#include <limits>

#include "library/box_mean/job.hpp"
#include "library/box_mean/mean.cuh"
#include "library/box_mean/runs/tile.hpp"

namespace stencils::runs {

/// Whether the runs' integers hold the job's sums.
template <class T>
constexpr bool sums_fit(const Job<T>& job) {
  if constexpr (sizeof(T) == 1) {
    return fits_narrow_sum<T>(job.x.full_count() * job.y.full_count());
  } else {
    // Whole windows may be summed in 64 bits, but the change along a run has 32.
    return job.y.full_count() * kLength<T> * std::numeric_limits<T>::max() <=
           std::numeric_limits<std::int32_t>::max();
  }
}

}  // namespace stencils::runs
