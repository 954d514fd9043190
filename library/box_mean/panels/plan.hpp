// How a job is cut into panels, and where a block keeps one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "library/arithmetic.hpp"
#include "library/box_mean/axis.hpp"
#include "library/device/limits.hpp"

namespace stencils::panels {

/// Each radius has code of its own.
inline constexpr int kLargestRadius = 8;
/// A thread walks down a column in steps of so many rows. The longest walk is written out.
inline constexpr int kStep = 4;
inline constexpr int kLongestWalk = 64;
/// The pixels of one channel that a thread makes at once, on its way along a row.
inline constexpr int kRun = 8;
/// An edge may cut the windows of a row's first run and of its last two. All others are alike.
inline constexpr int kKindsOfRun = 4;
inline constexpr int kWidths = kKindsOfRun * kRun;
/// The divisors of all kinds, of up to two words each, and a vector against bank conflicts.
inline constexpr int kDivisorPitch = kWidths * 8 + 16;

/// A block works out so many of its panels at once, and keeps twice as many, of so many bytes
/// and, where they wrap round, so many more.
inline constexpr int kPanelsAtOnce = 4;
inline constexpr int kPanelBytes = 64;
inline constexpr int kWrappedRowsBytes = 24;

/// The lanes of a warp write the border in so many orders, and so to different banks.
inline constexpr int kBorderOrders = 4;
inline constexpr int kBorderOrderBytes = 4 * kLargestRadius;

constexpr int warps_of(int threads) {
  return ceil_div(threads, 32);
}

/// The columns of a walk. Those of bytes have sums of 16 bits, two in a word.
constexpr int columns_of_walk(int element_bytes) {
  return element_bytes == 1 ? 2 : 1;
}

/// The channels that one thread makes on its way along a row. With all of them it writes words,
/// where single bytes would crowd the banks. Four lanes with a byte each fill a word anyway.
constexpr int channels_of_segment(int element_bytes, int channels) {
  return element_bytes == 1 && channels < 4 ? channels : 1;
}

/// The threads that a multiprocessor has registers for.
constexpr int resident_threads(int element_bytes, int channels) {
  return element_bytes == 1 && channels_of_segment(element_bytes, channels) == 1 ? 1024 : 768;
}

/// The entries of a walk's table of rows. It starts early, so that each step's are aligned.
constexpr int entries_before_steps(int radius) {
  return round_up(2 * radius, kStep);
}

/// What a plan knows of a job.
struct Shape {
  int element_bytes;
  bool is_float;
  int channels;
  /// With the radii uncut.
  Axis x;
  Axis y;
  int images;
  /// In bytes.
  int in_pitch;
  int out_pitch;
  /// Whether each image starts one pitch after the last row of the one before.
  bool is_stacked;
  /// Whether two bytes are read at once: the two columns of a walk, or two channels as one element.
  bool is_paired;

  /// The threads that share a pixel along a row.
  [[nodiscard]] constexpr int threads_of_pixel() const {
    return channels / channels_of_segment(element_bytes, channels);
  }
};

/// A panel's rows in shared memory. They are misaligned as in the image.
struct Buffer {
  int place;
  int pitch;
  /// Whether the rows have no gap, here and in the image, and so are copied as one range.
  bool is_range;
};

/// In bytes. Shared memory starts with a row of zeros, which stands in for those that do not exist.
struct Layout {
  Buffer input;
  /// Rows that come from the far side of the image lie so much further out, to be misaligned as
  /// they are there. Unless it is 0, `wrapped_rows` describes those of each panel.
  int seam;
  int loads;
  int panels;
  int wrapped_rows;
  int borders;
  int tables;
  int table_pitch;
  int divisors;
  /// A line of the tile holds the column sums of one channel of one row, with the border.
  int tile;
  int tile_pitch;
  int tile_row_pitch;
  Buffer means;
  int end;
};

/// A panel is a piece of a band of one image, or of several whole ones.
struct Cut {
  int pixels;
  int rows;
  int images;
  /// How many panels there are along each of those.
  int pieces;
  int bands;
  int groups;
  /// The pixels and the rows that a panel loads to either side of its own.
  int margin;
  int halo;

  [[nodiscard]] constexpr std::int64_t panels() const {
    return std::int64_t{pieces} * bands * groups;
  }
};

struct Plan {
  Cut cut;
  /// The rows of a walk, the walks below each other in one image, and those side by side in
  /// one channel.
  int walk_rows;
  int walks_down;
  int walks_across;
  /// A thread may take several walks in turn: side by side, or else in several images.
  int walk_turns;
  bool turns_across;
  /// Of the walks below each other, neighbouring lanes take those that lie so many apart, as nearer
  /// ones may share their banks. After a cycle of such steps they move on by one.
  int walk_step;
  int walk_cycle;
  /// The pixels of a line that one thread makes, how many share the line, and the rows that the
  /// block makes in one turn.
  int segment_pixels;
  int segments;
  int rows_in_turn;
  int threads;
  int blocks;
  Layout layout;
  double microseconds;

  /// Less than a run goes to the segment before.
  [[nodiscard]] constexpr int runs_of_longest_segment() const {
    const int last = cut.pixels - (segments - 1) * segment_pixels;
    return ceil_div(segments == 1 ? last : std::max(last, segment_pixels), kRun);
  }

  /// The walks of one turn: side by side in each channel, and below each other in all images.
  [[nodiscard]] constexpr int across_in_turn() const {
    return turns_across ? ceil_div(walks_across, walk_turns) : walks_across;
  }
  [[nodiscard]] constexpr int down_in_turn() const {
    return walks_down * (turns_across ? cut.images : ceil_div(cut.images, walk_turns));
  }

  /// Which of those the `group`th of the threads take.
  [[nodiscard]] constexpr int walk_of(int group) const {
    return walk_step == 1 ? group : (group * walk_step + group / walk_cycle) % down_in_turn();
  }
};

/// The sums that a line of the tile has before its first pixel's, and after its last run's.
constexpr int lead_of(int element_bytes, int radius) {
  return round_up(radius, columns_of_walk(element_bytes));
}

/// What a plan aims for.
struct Aim {
  bool whole_rows;
  int threads;
  int walk_rows;
};

/// Nothing if no block can hold such a panel.
std::optional<Plan> make_plan(const Shape& shape, const Aim& aim, const DeviceLimits& device);

/// The plan that is predicted to be fastest.
std::optional<Plan> make_plan(const Shape& shape, const DeviceLimits& device);

}  // namespace stencils::panels
