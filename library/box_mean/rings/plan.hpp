#pragma once

#include <array>
#include <optional>

#include "library/box_mean/axis.hpp"
#include "library/device/limits.hpp"

namespace stencils::rings {

/// The rows from one barrier to the next. Each has a loader.
inline constexpr int kStepRows = 8;
/// A row takes its warp two steps, so two sets of them take turns.
inline constexpr int kRowWarps = 2 * kStepRows;
/// With this many steps in flight, one block keeps a multiprocessor's share of memory busy.
inline constexpr int kMostStepsAhead = 3;
/// Global memory is read and written in vectors of so many bytes.
inline constexpr int kAlignment = 16;
/// Neighbours that one access to shared memory takes: as means, as column sums or as factors.
inline constexpr int kQuad = 4;
/// The largest window that `FloatDivision` divides exactly.
inline constexpr int kMostPixelsInFloats = (1 << 24) / (6 * 2 * 256);
inline constexpr int kColumnWarps = 4;
/// So many leave each thread 72 registers.
inline constexpr int kWarps = kRowWarps + kStepRows + kColumnWarps;

/// How a block's lanes share a row. Idle lanes save no time, so narrower strips take shorter runs.
struct Lanes {
  /// The means that a lane makes.
  int run;

  static constexpr int kLongestRun = 36;

  /// Runs of an odd number of quads lie in different banks: as bytes, as column sums and as words.
  [[nodiscard]] constexpr bool has_conflicts() const { return run / kQuad % 2 == 0; }
  [[nodiscard]] constexpr int most_means() const { return 32 * run; }
  /// With room to shift the means back by up to a vector.
  [[nodiscard]] constexpr int mean_row_bytes() const { return kAlignment + most_means(); }
  /// The columns that a lane sums.
  [[nodiscard]] constexpr int columns() const { return run == kLongestRun ? 12 : 8; }
  [[nodiscard]] constexpr int longest_row() const { return kColumnWarps * 32 * columns(); }
};

inline constexpr int kLongestRow = Lanes{Lanes::kLongestRun}.longest_row();

inline constexpr std::array kRuns = {12, 20, 24, 28, Lanes::kLongestRun};

/// A run is whole pixels. Only three channels need one with conflicts.
constexpr bool has_kernel(int channels, int run) {
  return run % channels == 0 && (channels == 3 || !Lanes{run}.has_conflicts());
}

/// A block's shared memory. All is worked out on the host, as the compiler would do so again at
/// every use:
///
///     ring      ... | leaving | the rest of the window | entering | in flight | ...
///     tiles     | column sums of the step before | of this step |
///     starts    | of the shifted rows that enter | of those that leave after them |
///     means     | of each row warp |
///     factors   | of each run that an edge cuts |
///     ratios    | for windows that miss no row | one row | two rows | ...
struct Layout {
  /// How many means come before the strip's first, for the aligned vector that holds that.
  int lead;
  /// The means of a row, their runs, and the columns that their windows hold.
  int width;
  int runs;
  int columns;
  /// To wrap round, a row is loaded again after so many elements. That makes its period whole
  /// vectors, so that all of it is shifted alike.
  int gap;
  int row_bytes;
  int step_rows;
  int ring_rows;
  /// From a row on, round the ring, to the one that it leaves after.
  int to_last_use;
  int ring_bytes;
  int tile_row_bytes;
  int tile_bytes;
  int starts;
  int means;
  int factors;
  int ratios;
  int bytes;

  [[nodiscard]] constexpr int tile_of(int step) const {
    return ring_bytes + (step & 1) * tile_bytes;
  }
};

/// Those of one strip.
struct Bands {
  int count;
  int rows;
};

/// How an image is divided among blocks: into strips from side to side, and those into bands.
struct Plan {
  Lanes lanes;
  int strip_elements;
  /// The elements that are summed to either side of the means, in whole quads.
  int halo;
  /// Whether every row is whole, aligned vectors. If not, it lies shifted in the ring.
  bool is_aligned;
  /// Whether the ring holds the window. If not, a step's entering rows are followed by its leaving
  /// ones, which are read from the image again.
  bool keeps_rows;
  /// The steps that fill the first window. Their earliest rows are zeros.
  int warm_up_steps;
  /// The most, or one fewer to make room for the window.
  int steps_ahead;
  int strips;
  /// Of the first and the last strip, which are slower where an edge cuts windows, and of the rest.
  Bands outer;
  Bands inner;
  Layout layout;
  /// As predicted.
  double microseconds;

  [[nodiscard]] constexpr int outer_strips() const { return strips == 1 ? 1 : 2; }
  [[nodiscard]] constexpr int inner_strips() const { return strips - outer_strips(); }
  [[nodiscard]] constexpr int blocks() const {
    return outer_strips() * outer.count + inner_strips() * inner.count;
  }
};

/// What a plan depends on.
struct Task {
  int channels;
  Axis x;
  Axis y;
  int images;
  bool is_aligned;
};

/// The plan that is predicted to be fastest, unless no block can hold a step's rows.
std::optional<Plan> make_plan(const Task& task, const DeviceLimits& device);

}  // namespace stencils::rings
