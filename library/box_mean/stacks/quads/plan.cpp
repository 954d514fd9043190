#include "library/box_mean/stacks/quads/plan.hpp"

#include <cmath>

#include "library/box_mean/cheapest.hpp"

namespace stencils::stacks::quads {
namespace {

constexpr int kWarpSize = 32;
constexpr int kWordBytes = 4;
constexpr int kVectorBytes = 16;

Layout lay_out(const Plan& plan, int channels) {
  const Stack& stack = plan.stack;
  Layout l{};
  l.divisors = kVectorBytes;
  l.places = l.divisors + (stack.radius_y + 1) * kDivisorPitch;
  l.tile = l.places + 2 * channels * (plan.runs * kRun + 2 * kLargestRadius);
  // Twice an odd number of quads, against bank conflicts.
  l.tile_pitch = kVectorBytes * ((2 * plan.pairs + 2) | 2);
  l.means = l.tile + stack.walks_in_chunk * kQuad * l.tile_pitch;
  l.padded_pitch = 2 * plan.runs * kRun * channels + kWordBytes;
  // Every walk reads as if it were the longest. What no window holds may lie up to a walk before
  // the input, among the means, or after it.
  const int rows = stack.chunk_rows() - stack.walk_rows + kLongestWalk;
  const int pitch = stack.row_bytes % kWordBytes == 0 ? l.padded_pitch : stack.row_bytes;
  l.input = l.means + round_up(rows * pitch, kVectorBytes) + kVectorBytes;
  l.end = l.input + (rows + 2 * stack.radius_y) * stack.row_bytes + 2 * kVectorBytes;
  return l;
}

/// The walks of a very narrow row share a warp, and those of even length would share banks too.
int rows_of_walk(const Stack& stack) {
  constexpr int kNarrowBytes = 32;
  const bool collides = stack.row_bytes < kNarrowBytes && stack.row_bytes % (2 * kWordBytes) == 0;
  if (collides && stack.height > kLongestWalk * kLongestWalk) return kLongestWalk - 1;
  return ceil_div(stack.height, ceil_div(stack.height, kLongestWalk));
}

}  // namespace

std::optional<Plan> make_plan(const Stack& stack, int channels, const DeviceLimits& device) {
  Plan plan{};
  plan.stack = stack;
  const int elements = stack.row_bytes / 2;
  plan.runs = ceil_div(elements / channels, kRun);
  plan.pairs = ceil_div(elements, 2);
  plan.stack.set_walk_rows(rows_of_walk(stack));
  const int walk_threads = plan.runs * channels * kQuad;
  Cheapest<Plan> choice;
  for (int warps = std::max(ceil_div(walk_threads, kWarpSize), 2);
       warps * kWarpSize <= kMostThreads; ++warps) {
    plan.threads = warps * kWarpSize;
    plan.stack.walks_in_chunk = plan.threads / walk_threads;
    plan.layout = lay_out(plan, channels);
    const int resident = device.resident_blocks(plan.threads, plan.layout.end, kResidentThreads);
    if (resident == 0) break;
    const int chunks = plan.stack.chunks();
    plan.blocks = std::min(chunks, resident * device.multiprocessors);
    // More warps hide more latency, and in smaller blocks they wait less for each other.
    const double running = warps * ceil_div(plan.blocks, device.multiprocessors);
    const double work = 1.0 * warps * ceil_div(chunks, device.multiprocessors);
    choice.offer(plan, work / std::sqrt(std::sqrt(running)) * (1 + warps / 150.0));
  }
  return choice.best();
}

}  // namespace stencils::stacks::quads
