#include "library/box_mean/stacks/plan.hpp"

#include <array>
#include <bit>

#include "library/box_mean/cheapest.hpp"

namespace stencils::stacks {
namespace {

constexpr int kWarpSize = 32;
constexpr int kWordBytes = 4;
constexpr int kVectorBytes = 16;
constexpr int kMostSlots = 4;

/// Returns how many blocks a multiprocessor holds.
int count_blocks(const DeviceLimits& device, Plan& plan) {
  const int resident =
      device.resident_blocks(plan.warps() * kWarpSize, plan.shared_bytes(), kMostWarps * kWarpSize);
  plan.blocks = std::min(plan.stack.chunks(), resident * device.multiprocessors);
  return resident;
}

/// The turns that shared memory takes for a warp whose lanes access the bytes at `place_of(lane)`.
template <class Place>
int turns_for(Place place_of) {
  std::array<int, kWarpSize> in_bank{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    ++in_bank[place_of(lane) / kWordBytes % kWarpSize];
  return std::ranges::max(in_bank);
}

/// The cycles of a warp's step, as fitted to an H200. The lanes are those of `Walker`.
double cycles_of_step(const Plan& plan) {
  const Stack& stack = plan.stack;
  const unsigned piece = plan.tiles == 1 ? kVectorBytes / 2 : kVectorBytes;
  constexpr int kSamples = 4;
  const unsigned pitch = stack.row_bytes;
  const unsigned window = (2 * stack.radius_y + 1) * pitch;
  int reads = 0;
  int writes = 0;
  for (int first = 0; first < kSamples; ++first) {
    std::array<unsigned, kWalksInTile * kMostSlots> rows{};
    for (int i = 0; i < kWalksInTile * plan.slots; ++i)
      rows[i] = (stack.walk(0, first + i).row() + first) * pitch;
    const auto place_of = [&](unsigned of_four, unsigned column) {
      const unsigned slot = plan.slots == 1 ? 0 : column / plan.slot_elements;
      return rows[of_four * plan.slots + slot] + column - slot * plan.slot_elements;
    };
    reads += turns_for([&](unsigned lane) {
      return place_of(lane / 8, lane % 4 * piece) + lane / 4 % 2 * window;
    });
    writes += turns_for([&](unsigned lane) { return place_of(lane % 4, lane / 4 * kWordBytes); });
  }
  return 15 + (4 * reads + 1.5 * writes) / kSamples;
}

/// Rows that are not whole words are read and written in small pieces, and the walks' length
/// decides how often those share a bank.
Plan with_few_conflicts(const DeviceLimits& device, Plan plan) {
  constexpr int kShortest = 22;
  constexpr int kLongest = 64;
  Cheapest<Plan> choice;
  const Plan given = plan;
  Stack& stack = plan.stack;
  for (int rows = std::min(kShortest, stack.height); rows <= std::min(kLongest, stack.height);
       ++rows) {
    stack.set_walk_rows(rows);
    const int resident = count_blocks(device, plan);
    if (resident == 0) break;
    // A walk that runs on far past the image's end cannot win.
    if (stack.walks_in_image * rows > stack.height + stack.height / 8) continue;
    const double latency = 1 + 1.6 / (resident * plan.warps()) + (resident == 1 ? 0.08 : 0);
    const double steps = 1.0 * stack.walks_in_image * (rows + stack.radius_y + 1);
    choice.offer(plan, steps * cycles_of_step(plan) * latency);
  }
  return choice.best().value_or(given);
}

}  // namespace

std::optional<Plan> make_plan(const Stack& stack, bool tiles_are_aligned,
                              const DeviceLimits& device) {
  constexpr int kWarps = 4;
  constexpr int kShortestWalk = 4;
  // Of a multiprocessor.
  constexpr int kEnoughWarps = 12;
  const int height = stack.height;
  const int row_elements = stack.row_bytes;
  Plan plan{};
  plan.stack = stack;
  plan.slot_elements = std::clamp(static_cast<int>(std::bit_ceil<unsigned>(row_elements)),
                                  kTileElements / kMostSlots, +kTileElements);
  plan.slots = kTileElements / plan.slot_elements;
  plan.tiles = ceil_div(row_elements, kTileElements);
  plan.layers = std::max(kWarps / plan.tiles, 1);
  plan.stages = !tiles_are_aligned || plan.tiles <= kWarps;
  plan.stack.walks_in_chunk = plan.layers * kWalksInTile * plan.slots;
  // Long walks spread the cost of their start, if they leave enough blocks.
  const int longest_walk = plan.tiles == 1 ? 32 : 64;
  for (int rows = longest_walk; rows >= kShortestWalk; rows = rows * 3 / 4) {
    const int even = ceil_div(height, ceil_div(height, rows));
    // An odd length puts the walks in different banks.
    plan.stack.set_walk_rows(height > longest_walk * rows ? even | 1 : even);
    count_blocks(device, plan);
    if (plan.blocks * plan.warps() >= kEnoughWarps * device.multiprocessors) break;
  }
  if (plan.blocks == 0) return std::nullopt;
  // The search takes the host microseconds, which only a long run makes up for.
  constexpr int kLongRun = 4;
  const bool conflicts = row_elements % kWordBytes != 0;
  return conflicts && plan.stack.chunks() >= kLongRun * plan.blocks
             ? with_few_conflicts(device, plan)
             : plan;
}

}  // namespace stencils::stacks
