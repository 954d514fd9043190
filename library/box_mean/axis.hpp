#pragma once

#include <algorithm>
#include <cstdint>

#include "library/source_index.hpp"  // IWYU pragma: export
#include "stencils/box_mean_options.hpp"

namespace stencils {

/// Whether what lies beside the image adds nothing to a sum.
constexpr bool adds_zeros(Border border) {
  return border == Border::valid || border == Border::zero;
}

/// The window along one direction, cut down so that no cost depends on a radius beyond the image.
///
/// The true sum is that over `radius`, plus `repeats` times a part that is the same everywhere:
/// one period of a periodic border, or the first and the last pixel under `replicate`.
struct Axis {
  std::int64_t size = 0;
  std::int64_t radius = 0;
  std::int64_t repeats = 0;
  /// The length of the uncut window, or 0 under `valid`, where it varies.
  std::int64_t fixed_count = 0;
  Border border = Border::valid;

  bool operator==(const Axis&) const = default;

  /// How many pixels the window around `position` holds along this direction.
  [[nodiscard]] constexpr std::int64_t count(std::int64_t position) const {
    if (fixed_count != 0) return fixed_count;
    return std::min(position, radius) + std::min(size - 1 - position, radius) + 1;
  }

  [[nodiscard]] constexpr std::int64_t largest_count() const { return count(size / 2); }

  /// The count of every window that no edge cuts short.
  [[nodiscard]] constexpr std::int64_t full_count() const {
    return fixed_count != 0 ? fixed_count : 2 * radius + 1;
  }

  /// Whether a full window counts just the pixels within `radius`.
  [[nodiscard]] constexpr bool is_whole() const { return full_count() == 2 * radius + 1; }

  /// Whether the window is all there is to add, and `near_source_index` covers it.
  [[nodiscard]] constexpr bool is_near() const { return repeats == 0 && radius < size; }

  /// With the whole window, if there is more to add.
  [[nodiscard]] constexpr Axis uncut() const {
    return is_near() ? *this : Axis{size, fixed_count / 2, 0, fixed_count, border};
  }
};

/// For a positive `size`, and a radius that `validate` has accepted.
constexpr Axis make_axis(std::int64_t size, std::int64_t radius, Border border) {
  const std::int64_t inside = std::min(radius, size - 1);
  if (border == Border::valid) return {size, inside, 0, 0, border};
  const std::int64_t count = 2 * radius + 1;
  if (border == Border::zero) return {size, inside, 0, count, border};
  if (border == Border::replicate) return {size, inside, radius - inside, count, border};
  const std::int64_t period = border_period(size, border);
  return {size, radius % period, 2 * (radius / period), count, border};
}

}  // namespace stencils
