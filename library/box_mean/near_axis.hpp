#pragma once

#include "library/box_mean/axis.hpp"

namespace stencils {

/// An `Axis` that `is_near`, in 32 bits and with no branch on the border: one image's length to
/// either side, every border is a straight line from positions to pixels.
class NearAxis {
 public:
  int size;
  int radius;

  explicit constexpr NearAxis(const Axis& axis)
      : size(static_cast<int>(axis.size)),
        radius(static_cast<int>(axis.radius)),
        fixed_count_(static_cast<int>(axis.fixed_count)),
        slope_(near_source_index(-1, size, axis.border) - near_source_index(-2, size, axis.border)),
        before_(near_source_index(-1, size, axis.border) + slope_),
        after_(near_source_index(size, size, axis.border) - slope_ * size) {}

  /// The pixel at a `position` within `radius` of the line, or `kNoSource`.
  [[nodiscard]] constexpr int source(int position) const {
    const int outside = slope_ * position + (position < 0 ? +before_ : +after_);
    return static_cast<unsigned>(position) < static_cast<unsigned>(size) ? position : outside;
  }

  /// The same for an axis that is `uncut`, of two pixels or more.
  [[nodiscard]] constexpr int far_source(int position) const {
    do {
      position = source(position);
    } while (radius >= size && static_cast<unsigned>(position) >= static_cast<unsigned>(size));
    return position;
  }

  /// The same for a position that is known not to lie after the line, or not before it.
  [[nodiscard]] constexpr int source_before_end(int position) const {
    return position >= 0 ? position : slope_ * position + before_;
  }
  [[nodiscard]] constexpr int source_after_start(int position) const {
    return position < size ? position : slope_ * position + after_;
  }

  /// The same for any position: those that no window reaches have no source.
  [[nodiscard]] constexpr int source_if_reached(int position) const {
    return position < -radius || position >= size + radius ? kNoSource : source(position);
  }

  /// How many pixels the window around `position` holds. Meaningless outside the line.
  [[nodiscard]] constexpr int count(int position) const {
    if (fixed_count_ != 0) return fixed_count_;
    const int before = position < radius ? position : radius;
    const int after = size - 1 - position < radius ? size - 1 - position : radius;
    return before + after + 1;
  }

  /// The count of every window that is not cut short.
  [[nodiscard]] constexpr int full_count() const {
    return fixed_count_ != 0 ? fixed_count_ : 2 * radius + 1;
  }

  /// The count in the middle of the line. No other is more than `radius` below it.
  [[nodiscard]] constexpr int largest_count() const { return count(size / 2); }

  /// How far the source moves from one position outside the line to the next.
  [[nodiscard]] constexpr int slope() const { return slope_; }

  /// Whether each window from `first` to `last` has the full count.
  [[nodiscard]] constexpr bool all_full(int first, int last) const {
    return fixed_count_ != 0 || (first >= radius && last < size - radius);
  }

 private:
  int fixed_count_;
  int slope_;
  int before_;
  int after_;
};

/// The pixel of a row's `element`, with no division instruction for any of the 1 to 4 `channels`.
constexpr int pixel_of(unsigned element, int channels) {
  return static_cast<int>(channels == 3 ? element / 3 : element >> channels / 2);
}

/// `NearAxis::source_if_reached` for the elements of a row of interleaved channels.
template <int kChannels>
constexpr int source_element(const NearAxis& x, int element) {
  const int pixel = (element < 0 ? element - kChannels + 1 : element) / kChannels;
  const int source = x.source_if_reached(pixel);
  return source < 0 ? kNoSource : element + (source - pixel) * kChannels;
}

}  // namespace stencils
