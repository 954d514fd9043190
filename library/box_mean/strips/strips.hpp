#pragma once

#include <cstdint>

#include "library/box_mean/job.hpp"
#include "stencils/stream.hpp"

namespace stencils::strips {

/// There is a kernel for each radius from 1 to this one, beyond which the halo costs more than
/// the sweep does.
template <class T>
constexpr int largest_radius(int channels) {
  if (sizeof(T) == 4 && channels > 1) return 2;
  return sizeof(T) == 1 ? 12 : 8;
}

/// Whether the window is a small square that the image has not cut down.
template <class T>
constexpr bool takes(const Job<T>& job) {
  const auto is_whole = [](const Axis& axis) { return axis.full_count() == 2 * axis.radius + 1; };
  return job.is_compact() && is_whole(job.x) && is_whole(job.y) && job.x.radius == job.y.radius &&
         job.x.radius >= 1 && job.x.radius <= largest_radius<T>(job.in.channels);
}

void run(const Job<std::uint8_t>& job, Stream stream);
void run(const Job<std::uint16_t>& job, Stream stream);
void run(const Job<float>& job, Stream stream);

}  // namespace stencils::strips
