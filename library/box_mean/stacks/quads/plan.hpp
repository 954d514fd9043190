// Pixels of 16 bits, which take two turns in shared memory:
//
//     input -> sums down the columns -> tile -> sums along the rows -> means
//
// The tile holds quads: the sums of one column in every fourth row of a walk.
#pragma once

#include <algorithm>
#include <optional>

#include "library/box_mean/axis.hpp"
#include "library/box_mean/stacks/stack.hpp"
#include "library/device/limits.hpp"

namespace stencils::stacks::quads {

/// Each radius has code of its own.
inline constexpr int kLargestRadius = 8;
inline constexpr int kQuad = 4;
inline constexpr int kLongestWalk = kQuad * kQuad;
/// The pixels of one channel that a thread makes in each of a quad's rows.
inline constexpr int kRun = 8;
inline constexpr int kMostThreads = 384;
inline constexpr int kResidentThreads = 2 * kMostThreads;
/// An edge may cut the windows of a row's first run and of its last two. All others are alike.
inline constexpr int kKindsOfRun = 4;
/// The divisors of all kinds, two words each, and a vector against bank conflicts.
inline constexpr int kDivisorPitch = kKindsOfRun * kRun * 8 + 16;

/// In bytes. Shared memory starts with zeros, which stand in for rows that do not exist.
struct Layout {
  int divisors;
  int places;
  int tile;
  /// From one row of quads to the next. Each ends with a quad of zeros.
  int tile_pitch;
  int means;
  /// Of rows that are whole words. It is an odd number of them, with room for whole runs.
  int padded_pitch;
  int input;
  int end;
};

struct Plan {
  Stack stack;
  /// Of a row: its runs in each channel, and its pairs of elements.
  int runs;
  int pairs;
  int threads;
  int blocks;
  Layout layout;
};

constexpr bool takes(int channels, const Axis& x, const Axis& y) {
  return std::max(x.full_count(), y.full_count()) <= 2 * kLargestRadius + 1 &&
         (x.is_near() || x.size > 1) && ceil_div(x.size, kRun) * channels * kQuad <= kMostThreads;
}

/// For a `stack` whose walks are not yet set, unless no block can hold one.
std::optional<Plan> make_plan(const Stack& stack, int channels, const DeviceLimits& device);

}  // namespace stencils::stacks::quads
