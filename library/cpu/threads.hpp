#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>

namespace stencils::cpu {

/// How many threads are worth waking for a pass over `elements`.
inline int threads_for(std::int64_t elements) {
  // About ten microseconds of work, which is what it costs to wake a thread.
  constexpr std::int64_t kElementsPerThread = 1 << 15;
  return static_cast<int>(
      std::clamp<std::int64_t>(elements / kElementsPerThread, 1, omp_get_max_threads()));
}

}  // namespace stencils::cpu
