#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "library/arithmetic.hpp"
#include "library/box_mean/axis.hpp"

namespace stencils::sweep {

/// The sizes that follow from the pixel type. A thread owns one 32-bit word of each row.
struct Geometry {
  int per_word;
  /// Rows in one step. Floats take more, because their chunks save work only when they are long.
  int rows;
  bool is_float;

  /// The pixels of one row that a thread sums across: as many as it summed down.
  [[nodiscard]] constexpr int run() const { return rows * per_word; }

  /// A word's rows lie side by side in shared memory; one more puts its neighbour in other banks.
  [[nodiscard]] constexpr int word_stride() const { return rows + 1; }

  /// How far the leaving pixel lies behind the entering one. Floats need a whole chunk between
  /// them; integers subtract a row one step after its last window.
  [[nodiscard]] constexpr int lag_x(int radius) const {
    return is_float ? std::max(2 * radius, run()) : 2 * radius;
  }
  [[nodiscard]] constexpr int lag_y(int radius) const {
    return is_float ? std::max(2 * radius, rows) : 2 * radius + 1;
  }
};

template <class T>
inline constexpr Geometry kGeometry = {4 / static_cast<int>(sizeof(T)), sizeof(T) == 4 ? 16 : 8,
                                       sizeof(T) == 4};

/// What a plan depends on.
struct Task {
  Geometry geometry;
  int channels;
  Axis x;
  Axis y;
};

struct Device {
  int multiprocessors;
  int threads_per_multiprocessor;
  int shared_per_multiprocessor;
  int shared_per_block;
  int l2_bytes;
};

/// Where the arrays of a block lie in shared memory, in words.
struct SharedLayout {
  /// Column sums have a plane for each element of a word.
  int plane;
  int totals;
  int heads;
  int means;
  int queue;
  int ring;
  int end;
};

/// How an image is divided among blocks: into strips from side to side, and those into bands.
struct Plan {
  int threads;
  /// Whether the window's rows stay in shared memory. If not, they are read again as they leave.
  bool keeps_rows;
  /// Runs of output in a strip, for each channel.
  int runs;
  int strips;
  int band_rows;
  int bands;
  /// Elements that a block loads before its first output: the halo, rounded up to a word.
  int lead;
  SharedLayout shared;
  int prefetch_steps = 2;
  int alternate = 1;
};

inline constexpr int kMaxThreads = 1024;

/// Divides the image among blocks of at most `threads`, if their halo leaves room for any output.
std::optional<Plan> plan_strips(const Task& task, int threads, bool keeps_rows);
void plan_bands(const Task& task, int bands, Plan& plan);

/// The plan that is predicted to be fastest, unless no block can hold the window.
std::optional<Plan> make_plan(const Task& task, const Device& device);

}  // namespace stencils::sweep
