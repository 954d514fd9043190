#pragma once

#include <algorithm>
#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/box_mean/job.hpp"
#include "stencils/stream.hpp"

namespace stencils::strips {

/// There is a kernel for each radius across up to this one, beyond which the halo costs more than
/// the sweep does.
template <class T>
constexpr int largest_radius(int channels) {
  if (kIsFloat<T> && channels > 1) return 4;
  return sizeof(T) == 1 ? 12 : 8;
}

/// A kernel of integers takes any radius down up to this one: the square, and all windows of up to
/// 256 pixels, which divide alike.
constexpr int tallest_radius(int radius_x) {
  return std::max(radius_x, std::min((256 / (2 * radius_x + 1) - 1) / 2, 12));
}

/// Floats have one for each radius down as well, and so few windows that are not square.
template <class T>
constexpr bool has_kernel(int channels, int radius_x, int radius_y) {
  if (std::max(radius_x, radius_y) == 0 || radius_x > largest_radius<T>(channels)) return false;
  if (!kIsFloat<T>) return radius_y <= tallest_radius(radius_x);
  return radius_x == radius_y || (channels == 1 && std::max(radius_x, radius_y) <= 4);
}

/// A warp's other lanes only lend their columns, so many `elements` each. In aligned rows the halo
/// is whole vectors, and in others a store takes bytes from the next lane.
constexpr int storing_lanes(int reach, int elements, bool is_aligned) {
  return 32 - (is_aligned ? 2 * ceil_div(reach, elements) : ceil_div(2 * reach, elements) + 1);
}

/// Whether the window is a small one that the image has not cut down.
template <class T>
constexpr bool takes(const Job<T>& job) {
  return job.is_compact() && job.x.is_whole() && job.y.is_whole() &&
         has_kernel<T>(job.in.channels, static_cast<int>(job.x.radius),
                       static_cast<int>(job.y.radius));
}

void run(const Job<std::uint8_t>& job, Stream stream);
void run(const Job<std::uint16_t>& job, Stream stream);
void run(const Job<float>& job, Stream stream);
void run(const Job<Half>& job, Stream stream);
void run(const Job<BFloat16>& job, Stream stream);

}  // namespace stencils::strips
