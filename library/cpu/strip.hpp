#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "library/box_mean/axis.hpp"
#include "library/cpu/lines.hpp"
#include "library/cpu/padded_rows.hpp"

namespace stencils::cpu {

/// A vertical strip of the output. Its *line* is a row of column sums that reaches one radius
/// further on either side, from which it makes the sums of whole windows.
class Strip {
 public:
  /// A strip narrower than the image must be wider than the radius, on an axis that `is_near`.
  Strip(const Axis& axis, int channels, std::int64_t widest)
      : axis_(axis), channels_(channels), line_length_((widest + 2 * axis.radius) * channels) {
    if (copies_border()) border_.reserve(2 * axis.radius * channels);
  }

  /// Moves to the pixels from `first` to `end - 1`. It does not allocate.
  void move_to(std::int64_t first, std::int64_t end) {
    first_ = first;
    end_ = end;
    before_ = std::max<std::int64_t>(axis_.radius - first, 0);
    after_ = std::max<std::int64_t>(end + axis_.radius - axis_.size, 0);
    border_.clear();
    if (!copies_border()) return;
    const auto add_source_of = [&](std::int64_t x) {
      const std::int64_t source = offset_of(source_index(x, axis_.size, axis_.border));
      for (int channel = 0; channel < channels_; ++channel) border_.push_back(source + channel);
    };
    for (std::int64_t x = -before_; x < 0; ++x) add_source_of(x);
    for (std::int64_t x = axis_.size; x < axis_.size + after_; ++x) add_source_of(x);
  }

  [[nodiscard]] std::int64_t first() const { return first_; }
  [[nodiscard]] std::int64_t elements() const { return (end_ - first_) * channels_; }
  /// Elements in the line of the widest strip.
  [[nodiscard]] std::int64_t line_length() const { return line_length_; }

  /// Calls `visit(offset in the line, columns of the image)` for each part of the line that is
  /// summed from the image. Under `wrap` that includes the border, which lies in another strip.
  template <class Visit>
  void for_each_source(Visit visit) const {
    const auto part = [&](std::int64_t x, std::int64_t source, std::int64_t pixels) {
      if (pixels > 0) visit(offset_of(x), Columns{source * channels_, pixels * channels_});
    };
    const std::int64_t inside = first_ - axis_.radius + before_;
    part(inside, inside, end_ + axis_.radius - after_ - inside);
    if (axis_.border != Border::wrap) return;
    part(-before_, axis_.size - before_, before_);
    part(axis_.size, 0, after_);
  }

  /// Writes `elements()` window sums, from a line whose sources are filled in. It spoils the line.
  template <class Sum>
  void sum_windows(Sum* line, Sum* sums) const {
    attach_border(line);
    if (axis_.repeats > 0) fill_with_repeated(line, sums);
    LineAdder<Sum> windows(sums, axis_.repeats > 0 ? sums : nullptr, elements());

    // The window's length is taken apart in base 4. Each element of the line is the sum of a run
    // of pixels; a digit takes that many runs, and then one pass makes the runs 4 times as long.
    std::int64_t run = channels_;
    std::int64_t runs_left = 2 * axis_.radius + 1;
    const auto take = [&](std::int64_t runs) {
      for (std::int64_t i = 0; i < runs; ++i) windows.add(line + i * run);
      windows.finish();
      return line + runs * run;
    };
    while (runs_left > 2 * std::int64_t{kLinesAtOnce}) {
      const Sum* const rest = take(runs_left % kLinesAtOnce);
      runs_left /= kLinesAtOnce;
      add_lines<kLinesAtOnce, Sum, Sum>(line, nullptr,
                                        {rest, rest + run, rest + 2 * run, rest + 3 * run},
                                        elements() + (runs_left - 1) * kLinesAtOnce * run);
      run *= kLinesAtOnce;
    }
    take(runs_left);
  }

 private:
  [[nodiscard]] bool copies_border() const {
    return axis_.border == Border::replicate || axis_.border == Border::reflect ||
           axis_.border == Border::mirror;
  }

  [[nodiscard]] std::int64_t offset_of(std::int64_t x) const {
    return (x - first_ + axis_.radius) * channels_;
  }

  template <class Sum>
  void attach_border(Sum* line) const {
    if (axis_.border == Border::wrap) return;
    const std::int64_t* source = border_.data();
    const auto attach = [&](std::int64_t x, std::int64_t pixels) {
      if (pixels == 0) return;
      Sum* const out = line + offset_of(x);
      if (copies_border()) {
        std::generate_n(out, pixels * channels_, [&] { return line[*source++]; });
      } else {
        std::fill_n(out, pixels * channels_, Sum{0});
      }
    };
    attach(-before_, before_);
    attach(axis_.size, after_);
  }

  /// The part that is the same in every window of the row (see `Axis`).
  template <class Sum>
  void fill_with_repeated(const Sum* line, Sum* sums) const {
    using Wide = std::conditional_t<std::is_floating_point_v<Sum>, double, Sum>;
    std::array<Wide, kMaxChannels> once = {};
    const auto add = [&](std::int64_t x) {
      for (int c = 0; c < channels_; ++c) once[c] += line[offset_of(x) + c];
    };
    if (axis_.border == Border::replicate) {
      add(0);
      add(axis_.size - 1);
    }
    for (std::int64_t x = 0; x < border_period(axis_.size, axis_.border); ++x) {
      add(source_index(x, axis_.size, axis_.border));
    }
    for (int c = 0; c < channels_; ++c) {
      const auto value = static_cast<Sum>(once[c] * static_cast<Wide>(axis_.repeats));
      for (std::int64_t i = c; i < elements(); i += channels_) sums[i] = value;
    }
  }

  Axis axis_;
  int channels_;
  std::int64_t line_length_;
  std::int64_t first_ = -1;
  std::int64_t end_ = -1;
  /// How many pixels of the line lie outside the image, on either side.
  std::int64_t before_ = 0;
  std::int64_t after_ = 0;
  /// For each element outside the image, the element of the line that it repeats.
  std::vector<std::int64_t> border_;
};

}  // namespace stencils::cpu
