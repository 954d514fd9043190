#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "library/arithmetic.hpp"
#include "library/box_mean/axis.hpp"
#include "library/cpu/lines.hpp"
#include "library/cpu/threads.hpp"
#include "stencils/image_view.hpp"

namespace stencils::cpu {

/// Rows in a chunk, and chunks in a chunk of the next level.
inline constexpr std::int64_t kChunkRows = 16;

/// A stretch of every row, in elements.
struct Columns {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

/// An image with its top and bottom borders attached, so that the window of output row `y` starts
/// at row `y`. For tall windows it keeps the totals of chunks of rows, of chunks of those, and so
/// on, which make any range of rows a short sum.
template <class T, class Sum>
class PaddedRows {
 public:
  PaddedRows(ImageView<const T> image, const Axis& axis) : image_(image), axis_(axis) {
    // With fewer chunks to a range, making their totals costs more than it saves.
    constexpr std::int64_t kChunksWorthTotals = 5;
    const std::int64_t period = axis.repeats > 0 ? border_period(axis.size, axis.border) : 0;
    const std::int64_t rows = std::max(axis.size + 2 * axis.radius, period);
    const std::int64_t longest_range = std::max(2 * axis.radius + 1, period);
    for (std::int64_t span = kChunkRows; span * kChunksWorthTotals <= longest_range;
         span *= kChunkRows) {
      totals_.push_back(make_rows(rows / span, [&](Sum* out, std::int64_t i, Columns columns) {
        sum(out, nullptr, i * span, (i + 1) * span, columns);
      }));
    }
    if (axis.repeats == 0) return;
    repeated_ = make_rows(1, [&](Sum* out, std::int64_t, Columns columns) {
      sum(out, nullptr, 0, std::max<std::int64_t>(period, 1), columns);
      if (axis.border == Border::replicate) sum(out, out, rows - 1, rows, columns);
      for (std::int64_t i = 0; i < columns.count; ++i) out[i] *= static_cast<Sum>(axis.repeats);
    });
  }

  /// What every window holds besides its own rows (see `Axis`), or null.
  [[nodiscard]] const Sum* repeated(Columns columns) const {
    return repeated_ ? &repeated_[columns.first] : nullptr;
  }

  /// `out = base + ` rows `first` to `end - 1`. A null `base` stands for zeros.
  void sum(Sum* out, const Sum* base, std::int64_t first, std::int64_t end, Columns columns) const {
    Range range{first, end};
    LineAdder<Sum, T> pixels(out, base, columns.count);
    peel(range, 0, [&](std::int64_t i) {
      const std::int64_t y = source_index(i - axis_.radius, axis_.size, axis_.border);
      if (y != kNoSource) pixels.add(image_.row(y) + columns.first);
    });
    pixels.finish();

    LineAdder<Sum> chunks(out, out, columns.count);
    for (std::size_t level = 0; range.first < range.end; ++level) {
      peel(range, level + 1, [&](std::int64_t i) {
        chunks.add(&totals_[level][i * image_.row_elements() + columns.first]);
      });
    }
    chunks.finish();
  }

 private:
  using Buffer = std::unique_ptr<Sum[]>;

  struct Range {
    std::int64_t first;
    std::int64_t end;
  };

  /// Visits the rows of `range` that no whole chunk of `totals_[above]` covers, and leaves in
  /// `range` the chunks that cover the rest.
  template <class Visit>
  void peel(Range& range, std::size_t above, Visit visit) const {
    const Range whole{ceil_div(range.first, kChunkRows), range.end / kChunkRows};
    const bool covered = above < totals_.size() && whole.first < whole.end;
    const std::int64_t head_end = covered ? whole.first * kChunkRows : range.end;
    const std::int64_t tail_first = covered ? whole.end * kChunkRows : range.end;
    for (std::int64_t i = range.first; i < head_end; ++i) visit(i);
    for (std::int64_t i = tail_first; i < range.end; ++i) visit(i);
    range = covered ? whole : Range{0, 0};
  }

  /// `count` rows of sums, of which `fill(out, row, columns)` makes a piece at a time.
  template <class Fill>
  [[nodiscard]] Buffer make_rows(std::int64_t count, Fill fill) const {
    constexpr std::int64_t kPiece = 4096;  // stays in L1 while rows are added to it
    const std::int64_t length = image_.row_elements();
    const std::int64_t pieces = ceil_div(length, kPiece);
    Buffer rows = std::make_unique_for_overwrite<Sum[]>(count * length);
#pragma omp parallel for num_threads(threads_for(length* image_.height))
    for (std::int64_t task = 0; task < count * pieces; ++task) {
      const std::int64_t row = task / pieces;
      const std::int64_t first = task % pieces * kPiece;
      fill(&rows[row * length + first], row, Columns{first, std::min(kPiece, length - first)});
    }
    return rows;
  }

  ImageView<const T> image_;
  Axis axis_;
  std::vector<Buffer> totals_;
  Buffer repeated_;
};

}  // namespace stencils::cpu
