#pragma once

#include <cstdint>
#include <optional>

#include "library/box_mean/axis.hpp"
#include "library/box_mean/chunk_lag.hpp"
#include "library/box_mean/pixel_types.hpp"
#include "library/device/limits.hpp"

namespace stencils::sweep {

/// The sizes that follow from the pixel type.
struct Geometry {
  bool is_float;
  int element_bytes;
  /// The elements that a thread loads from each row: one float or half, or 8 bytes of integers.
  int packet;
  /// Rows in one step. Floats take more, because chunks save work only when they are long.
  int rows;
  /// Along the rows, a thread makes this many outputs at once: a chunk of one channel for floats,
  /// and 16 bytes for integers.
  int run;
  /// So many threads of a block have the registers that any route needs.
  int threads;

  /// How far the leaving row lies behind the entering one. Floats need a whole chunk between
  /// them; integers subtract a row just after its last window.
  [[nodiscard]] constexpr int lag(int radius) const {
    return is_float ? chunk_lag(radius, rows) : 2 * radius + 1;
  }
};

template <class T>
inline constexpr Geometry kGeometry =
    kIsFloat<T> ? Geometry{true, sizeof(T), 1, 16, 16, 768}
                : Geometry{false, sizeof(T), 8 / sizeof(T), 8, 16 / sizeof(T), 512};

/// How the rows that leave the window are had.
enum class Route : std::uint8_t {
  rereading,
  /// They stay in shared memory.
  ring,
  /// The same, with no tile beside it.
  bare_ring,
};

/// Beside a ring of one channel of `f32`, which memory limits, more threads gain nothing. Others
/// have more halo or more pixels to a byte, and gain from wider strips.
constexpr int most_threads(const Geometry& geometry, int channels, Route route) {
  const bool gains = route == Route::ring && (channels > 1 || geometry.element_bytes == 2);
  return gains ? 1024 : geometry.threads;
}

/// The windows of a row that a warp sums at once for a bare ring, and what that takes across.
inline constexpr int kSegment = 64;
inline constexpr int kWidestBareStrip = 3 * kSegment;
inline constexpr int kSmallestBareRadius = (kWidestBareStrip - kSegment) / 2;
inline constexpr int kLargestBareRadius = 160;

/// What a plan depends on.
struct Task {
  Geometry geometry;
  int channels;
  Axis x;
  Axis y;
  int images = 1;
};

/// Where the arrays of a block lie in shared memory, in words. The tile of column sums is first.
struct SharedLayout {
  int totals;
  int heads;
  int queue;
  /// From one thread's queue to the next: an odd number of vectors, against bank conflicts.
  int queue_stride;
  int ring;
  int end;
};

/// How an image is divided among blocks: into strips from side to side, and those into bands.
struct Plan {
  int threads;
  /// The first threads. With a ring, the rest sum down its columns.
  int loaders;
  Route route;
  int ring_rows;
  bool prefetches;
  int strip_elements;
  int strips;
  int band_rows;
  int bands;
  /// More strips, after those. They fill a second wave of blocks with short bands, so that the
  /// others can fill the first.
  int late_strips;
  int late_band_rows;
  int late_bands;
  /// Elements that a block loads before its first output.
  int lead;
  SharedLayout shared;
  /// The time that is predicted, for floats only.
  double float_microseconds;

  [[nodiscard]] constexpr bool keeps_rows() const { return route != Route::rereading; }
};

/// The plan that is predicted to be fastest, unless no block can hold the window.
std::optional<Plan> make_plan(const Task& task, const DeviceLimits& device);

}  // namespace stencils::sweep
