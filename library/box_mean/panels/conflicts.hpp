// How often a warp's accesses to shared memory wait for a bank, which depends on where its walks
// lie.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "library/arithmetic.hpp"

namespace stencils::panels {

/// A block's threads access memory in groups, whose lanes lie side by side.
struct Access {
  int groups;
  int lanes;
  /// From one lane to the next, and from one group to the next.
  int lane_bytes;
  int group_bytes;
};

/// A warp's words of column sums, where each of several `channels` has a line of its own.
constexpr Access writes_to_lines(int channels, int pitch) {
  return {channels, ceil_div(32, channels), 4, pitch};
}

/// The turns beyond the first that a warp takes, up to two, on average over the first few.
constexpr double conflicts_of(const Access& access) {
  constexpr int kLanes = 32;
  constexpr int kMostWarps = 4;
  int warps = 0;
  int turns = 0;
  for (int group = 0, lane = 0; warps < kMostWarps && group < access.groups; ++warps) {
    // The banks that are taken once, twice and thrice.
    std::uint32_t taken[3] = {};
    for (int left = kLanes; left > 0 && group < access.groups;) {
      const int lanes = std::min(left, access.lanes - lane);
      const int first = group * access.group_bytes + lane * access.lane_bytes;
      const int words = (first + lanes * access.lane_bytes - 1) / 4 - first / 4 + 1;
      const std::uint32_t banks = std::rotl(~0U >> std::max(kLanes - words, 0), first / 4);
      taken[2] |= taken[1] & banks;
      taken[1] |= taken[0] & banks;
      taken[0] |= banks;
      left -= lanes;
      lane += lanes;
      if (lane == access.lanes) {
        lane = 0;
        ++group;
      }
    }
    turns += (taken[1] != 0 ? 1 : 0) + (taken[2] != 0 ? 1 : 0);
  }
  return 1.0 * turns / warps;
}

}  // namespace stencils::panels
