#pragma once

#include <algorithm>
#include <cstdint>

#include "library/box_mean/job.hpp"
#include "stencils/stream.hpp"

namespace stencils::strips {

/// There is a kernel for each radius across up to this one, beyond which the halo costs more than
/// the sweep does.
template <class T>
constexpr int largest_radius(int channels) {
  if (kIsHalf<T>) return 4;
  if (kIsFloat<T> && channels > 1) return 2;
  return sizeof(T) == 1 ? 12 : 8;
}

/// The kernel of floats is unrolled for a square. That of integers takes any radius down up to
/// this one: the square, and all windows of up to 256 pixels, which divide alike.
constexpr int tallest_radius(int radius_x) {
  return std::max(radius_x, std::min((256 / (2 * radius_x + 1) - 1) / 2, 12));
}

/// Whether the window is a small one that the image has not cut down.
template <class T>
constexpr bool takes(const Job<T>& job) {
  const auto is_whole = [](const Axis& axis) { return axis.full_count() == 2 * axis.radius + 1; };
  if (!job.is_compact() || !is_whole(job.x) || !is_whole(job.y)) return false;
  if (job.x.radius + job.y.radius == 0 || job.x.radius > largest_radius<T>(job.in.channels)) {
    return false;
  }
  return kIsFloat<T> ? job.y.radius == job.x.radius
                     : job.y.radius <= tallest_radius(static_cast<int>(job.x.radius));
}

void run(const Job<std::uint8_t>& job, Stream stream);
void run(const Job<std::uint16_t>& job, Stream stream);
void run(const Job<float>& job, Stream stream);
void run(const Job<Half>& job, Stream stream);
void run(const Job<BFloat16>& job, Stream stream);

}  // namespace stencils::strips
