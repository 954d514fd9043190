#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "library/arithmetic.hpp"
#include "library/box_mean/axis.hpp"
#include "library/box_mean/pixel_types.hpp"
#include "library/box_mean/stacks/stack.hpp"
#include "library/device/limits.hpp"

namespace stencils::stacks {

/// A warp makes a tile of so many columns, in four walks at once.
inline constexpr int kTileElements = 32;
inline constexpr int kWalksInTile = 4;
/// How far a window reaches beyond its tile, where a row has several.
inline constexpr int kHalo = 16;
inline constexpr int kMostWarps = 24;
/// Shared memory beside a buffer's rows, for a halo and for alignment.
inline constexpr int kMargin = 64;
/// Shared memory starts with a margin of zeros, which stands in for rows that do not exist.
inline constexpr int kZeros = 0;

/// Rows of up to half a tile share it, each in a slot:
///
///     rows of 13      | walk 0 ... | walk 1 ... |       rows of 50    | walk 0     | walk 0 ... |
///                     | walk 2 ... | walk 3 ... |                     | walk 1     | walk 1 ... |
///                        and two more such                               and two more such
///                     '------- one warp --------'                     '- one warp -'- another --'
struct Plan {
  Stack stack;
  int slot_elements;
  int slots;
  /// A block's warps, side by side and one below the other.
  int tiles;
  int layers;
  int blocks;
  /// Whether the means leave through shared memory. Long rows have better use for that room, if a
  /// tile's stores fill whole sectors.
  bool stages;

  [[nodiscard]] constexpr int warps() const { return tiles * layers; }

  /// The room for the rows at one far end of an image that wraps round.
  [[nodiscard]] constexpr int far_bytes() const {
    return stack.wraps ? round_up(stack.radius_y * stack.row_bytes + kMargin, kMargin) : 0;
  }

  /// Where one of the two buffers for the input lies. One is filled while the other is read. Each
  /// ends with the two far ends.
  [[nodiscard]] constexpr int buffer(int index) const {
    const int rows = stack.chunk_rows() + 2 * stack.radius_y + 1;
    const int near_bytes = round_up(rows * stack.row_bytes + 2 * kMargin, kMargin);
    return kMargin + index * (near_bytes + 2 * far_bytes());
  }

  /// Where the output lies. Before that is written, its place serves to make the matrices.
  [[nodiscard]] constexpr int means() const { return buffer(2); }

  [[nodiscard]] constexpr int shared_bytes() const {
    const int matrices = warps() * kTileElements * (kTileElements + 2 * kHalo);
    return means() +
           std::max(stages ? stack.chunk_rows() * stack.row_bytes + kMargin : 0, matrices);
  }
};

constexpr bool takes(int channels, const Axis& x, const Axis& y) {
  const std::int64_t elements = x.size * channels;
  // A weight is a byte, and counts how often the border repeats a pixel.
  constexpr int kWidestWindow = 127;
  const bool halo_holds_window = x.full_count() / 2 * channels <= kHalo && x.border != Border::wrap;
  return elements <= kMostWarps * kTileElements && x.full_count() <= kWidestWindow &&
         (elements <= kTileElements || halo_holds_window) &&
         x.full_count() * y.full_count() <= kMostPixelsInByteMean;
}

/// For a `stack` whose walks are not yet set, unless no block can hold the window.
std::optional<Plan> make_plan(const Stack& stack, bool tiles_are_aligned,
                              const DeviceLimits& device);

}  // namespace stencils::stacks
