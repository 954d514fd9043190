// How often a warp's accesses to shared memory wait for a bank, which depends on where its walks
// lie.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/box_mean/panels/plan.hpp"

namespace stencils::panels {

/// The turns beyond the first that a warp takes, up to two, on average over the first few. The
/// threads come in `groups`, whose lanes lie side by side from `start_of` their group on.
template <class Start>
constexpr double conflicts_of(int groups, int group_lanes, int lane_bytes, Start start_of) {
  constexpr int kLanes = 32;
  constexpr int kMostWarps = 4;
  int warps = 0;
  int turns = 0;
  for (int group = 0, lane = 0; warps < kMostWarps && group < groups; ++warps) {
    // The banks that are taken once, twice and thrice.
    std::uint32_t taken[3] = {};
    for (int left = kLanes; left > 0 && group < groups;) {
      const int lanes = std::min(left, group_lanes - lane);
      const int first = start_of(group) + lane * lane_bytes;
      const int words = (first + lanes * lane_bytes - 1) / 4 - first / 4 + 1;
      const std::uint32_t banks = std::rotl(~0U >> std::max(kLanes - words, 0), first / 4);
      taken[2] |= taken[1] & banks;
      taken[1] |= taken[0] & banks;
      taken[0] |= banks;
      left -= lanes;
      lane += lanes;
      if (lane == group_lanes) {
        lane = 0;
        ++group;
      }
    }
    turns += (taken[1] != 0 ? 1 : 0) + (taken[2] != 0 ? 1 : 0);
  }
  return 1.0 * turns / warps;
}

/// Those of a warp's words of column sums, where each of several `channels` has a line of its own.
constexpr double conflicts_between_lines(int channels, int pitch) {
  return conflicts_of(channels, ceil_div(32, channels), 4, [&](int line) { return line * pitch; });
}

/// The first row of the walk that the `group`th of the threads take.
constexpr int row_of(const Plan& plan, int group) {
  const int walk = plan.walk_of(group);
  return walk / plan.walks_down * plan.cut.rows + walk % plan.walks_down * plan.walk_rows;
}

/// Those of the walks, from the input.
constexpr double conflicts_of_reads(const Shape& shape, const Plan& plan) {
  return conflicts_of(plan.down_in_turn(), plan.across_in_turn() * shape.channels,
                      shape.element_bytes * columns_of_walk(shape.element_bytes),
                      [&](int group) { return row_of(plan, group) * plan.layout.input.pitch; });
}

/// Those of the walks, to the tile.
constexpr double conflicts_of_writes(const Shape& shape, const Plan& plan) {
  const int pitch = plan.layout.tile_pitch;
  if (shape.channels > 1) return conflicts_between_lines(shape.channels, pitch);
  return conflicts_of(plan.down_in_turn(), plan.across_in_turn(), 4,
                      [&](int group) { return row_of(plan, group) * pitch; });
}

}  // namespace stencils::panels
