#pragma once

#include <cstddef>

#include "library/box_mean/job.hpp"
#include "stencils/stream.hpp"

namespace stencils::two_pass {

/// Depends on the job's shape and options alone, and includes room to align the memory.
template <class T>
std::size_t scratch_bytes(const Job<T>& job);

/// Takes every job.
template <class T>
void run(const Job<T>& job, std::byte* scratch, Stream stream);

}  // namespace stencils::two_pass
