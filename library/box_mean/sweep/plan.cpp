#include "library/box_mean/sweep/plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "library/arithmetic.hpp"
#include "library/box_mean/cheapest.hpp"
#include "library/box_mean/sweep/float_time.hpp"
#include "library/box_mean/sweep/tile_layout.hpp"

namespace stencils::sweep {
namespace {

constexpr int kWarpSize = 32;
constexpr int kFewestThreads = 4 * kWarpSize;
constexpr int kWordBytes = 4;
constexpr int kVectorWords = 4;
// Strips of whole sectors: a sector that two blocks write has to be read from memory first.
constexpr int kSectorBytes = 32;

SharedLayout lay_out(const Task& task, const Plan& plan) {
  const Geometry& g = task.geometry;
  SharedLayout shared{};
  if (!g.is_float) {
    shared.end = integer_tile(g.run, plan.threads).words(g.rows);
    return shared;
  }
  const int columns = plan.keeps_rows() ? plan.threads - plan.loaders : plan.threads;
  const int tile_columns = plan.route == Route::bare_ring ? 0 : plan.loaders;
  const int padding = has_planes(task.channels) ? kPlanePadding : 0;
  shared.totals = tile_columns * kFloatColumnStride + padding;
  shared.heads = shared.totals + tile_columns;
  shared.queue = shared.heads + tile_columns;
  const int queue_length = g.lag(static_cast<int>(task.y.radius)) / g.rows - 1;
  shared.queue_stride = queue_length == 0 ? 0 : round_up(queue_length, kVectorWords) | kVectorWords;
  shared.ring = shared.queue + shared.queue_stride * columns;
  shared.end =
      shared.ring + (plan.keeps_rows() ? (plan.ring_rows + 1) * plan.strip_elements + padding : 0);
  return shared;
}

/// Divides the image among blocks of at most `threads`, if their halo leaves room for any output.
std::optional<Plan> plan_strips(const Task& task, int threads) {
  const Geometry& g = task.geometry;
  const int radius = static_cast<int>(task.x.radius);
  const int reach = radius * task.channels;
  Plan plan{};
  // An unaligned integer row is stored with the help of the run before the first.
  plan.lead =
      g.is_float ? g.lag(radius) * task.channels - reach : round_up(reach, g.packet) + g.run;
  const int halo = g.is_float ? plan.lead + reach : round_up(plan.lead + reach, g.run);
  const int unit = g.is_float ? g.run * task.channels : kSectorBytes / g.element_bytes;
  const int most_units = (threads * g.packet - halo) / unit;
  if (most_units < 1) return std::nullopt;

  const int all_units = ceil_div(static_cast<int>(task.x.size) * task.channels, unit);
  plan.strips = ceil_div(all_units, most_units);
  plan.strip_elements = ceil_div(all_units, plan.strips) * unit;
  plan.threads = round_up(ceil_div(plan.strip_elements + halo, g.packet), kWarpSize);
  // A narrow image would leave one warp to do all the rows of a step in turn.
  if (!g.is_float && plan.strips == 1)
    plan.threads = std::max(plan.threads, std::min(threads, g.rows * kWarpSize));
  plan.loaders = plan.threads;
  plan.shared = lay_out(task, plan);
  return plan;
}

/// Adds a ring, and the threads that serve it.
Plan with_ring(const Task& task, Plan plan, Route route) {
  const Geometry& g = task.geometry;
  plan.route = route;
  plan.threads = plan.loaders + round_up(plan.strip_elements, kWarpSize);
  plan.ring_rows = round_up(g.lag(static_cast<int>(task.y.radius)), g.rows) + g.rows;
  plan.shared = lay_out(task, plan);
  return plan;
}

bool takes_bare_ring(const Task& task) {
  return task.geometry.element_bytes == kWordBytes && task.channels == 1 &&
         task.x.radius >= kSmallestBareRadius && task.x.radius <= kLargestBareRadius &&
         2 * task.y.radius >= task.geometry.rows;
}

/// A bare ring has a warp for each row of a step.
Plan plan_bare_strips(const Task& task, int strip_elements) {
  Plan plan{};
  plan.strip_elements = strip_elements;
  plan.strips = ceil_div(static_cast<int>(task.x.size), strip_elements);
  plan.loaders = task.geometry.rows * kWarpSize;
  return with_ring(task, plan, Route::bare_ring);
}

void plan_bands(const Task& task, int bands, Plan& plan) {
  const int height = static_cast<int>(task.y.size);
  plan.band_rows = round_up(ceil_div(height, bands), task.geometry.rows);
  plan.bands = ceil_div(height, plan.band_rows);
  // Shorter bands, and halves, are not limited by memory.
  constexpr int kShortestPrefetched = 256;
  plan.prefetches = plan.keeps_rows() && task.geometry.element_bytes == 4 &&
                    plan.band_rows >= kShortestPrefetched;
}

int shared_bytes(const Plan& plan) {
  return plan.shared.end * kWordBytes;
}

int resident_blocks(const Task& task, const DeviceLimits& device, const Plan& plan) {
  return device.resident_blocks(plan.threads, shared_bytes(plan),
                                most_threads(task.geometry, task.channels, plan.route));
}

/// A number that grows with the run time of a plan with no ring: the rows that a multiprocessor
/// steps through, times what a row costs it. The weights are fitted to an H100's times.
double predict_cost(const Task& task, const DeviceLimits& device, const Plan& plan, int resident) {
  const Geometry& g = task.geometry;
  // A row that only fills the window is loaded, but not summed across or stored.
  constexpr double kWarmUpRow = 0.2;
  // Likewise a thread in the halo.
  constexpr double kAnyThread = 0.25;
  // Reading floats again moves half as many bytes more, of which L2 serves some.
  constexpr double kRereading = 1.4;
  // Loads in flight wait in L1, which is whatever shared memory leaves of their common array.
  constexpr double kCrowdedL1 = 1.15;
  // The latency of a step, as a number of threads that would take as long.
  const double latency = g.is_float ? 256 : 768 + 128 * ceil_div(g.rows * kWarpSize, plan.threads);
  // The set-up of a block, in rows.
  constexpr double kStart = 12;

  const double blocks =
      std::ceil(1.0 * plan.strips * plan.bands * task.images / device.multiprocessors);
  const double rows =
      std::ceil(blocks / resident) *
      (plan.band_rows + kWarmUpRow * g.lag(static_cast<int>(task.y.radius)) + kStart);
  // Along the rows an integer block has work for one warp a row, and its other warps wait.
  const double waiting = g.is_float ? 1 : std::max(1.0, plan.threads / (1.0 * g.rows * kWarpSize));
  double block = kAnyThread * plan.threads * waiting + 1.0 * plan.strip_elements / g.packet;
  if (g.is_float) block *= kRereading;
  const bool crowded = resident * (shared_bytes(plan) + DeviceLimits::kReservedShared) >
                       device.shared_per_multiprocessor / 50 * 43;
  return rows * (std::min<double>(blocks, resident) * block + latency) * (crowded ? kCrowdedL1 : 1);
}

/// Calls `offer(plan, resident)` for some numbers of bands, if a block fits. Bands cost a warm-up
/// each, so there are only as many as fill the GPU.
template <class Offer>
void try_bands(const Task& task, const DeviceLimits& device, Plan plan, Offer offer) {
  const int resident = resident_blocks(task, device, plan);
  if (resident == 0 || plan.threads > most_threads(task.geometry, task.channels, plan.route))
    return;
  for (const int half_waves : {1, 2, 4}) {
    const int blocks = half_waves * resident * device.multiprocessors / 2;
    plan_bands(task, std::max(blocks / plan.strips / task.images, 1), plan);
    offer(plan, resident);
  }
  if (!plan.keeps_rows() || resident > 1 || task.images > 1) return;
  // One band more than a wave has room for, in as many strips as it has.
  const int bands = device.multiprocessors / plan.strips + 1;
  const int early = device.multiprocessors / bands;
  if (early == 0 || plan.strips > 2 * early) return;
  plan.late_strips = plan.strips - early;
  plan.strips = early;
  plan_bands(task, device.multiprocessors / plan.late_strips, plan);
  plan.late_band_rows = plan.band_rows;
  plan.late_bands = plan.bands;
  plan_bands(task, bands, plan);
  offer(plan, resident);
}

}  // namespace

std::optional<Plan> make_plan(const Task& task, const DeviceLimits& device) {
  const Geometry& g = task.geometry;
  Cheapest<Plan> rereading;
  for (int threads = kFewestThreads; threads <= g.threads; threads += 2 * kWarpSize) {
    const std::optional<Plan> strips = plan_strips(task, threads);
    if (!strips) continue;
    try_bands(task, device, *strips, [&](const Plan& plan, int resident) {
      rereading.offer(plan, predict_cost(task, device, plan, resident));
    });
  }
  // Integers gain nothing from a ring here: it leaves room for too few threads.
  if (!g.is_float) return rereading.best();

  Cheapest<Plan> fastest;
  const auto offer = [&](Plan plan, int resident) {
    plan.float_microseconds = predict_float_time(task, device, plan, resident);
    fastest.offer(plan, plan.float_microseconds);
  };
  if (const std::optional<Plan> plan = rereading.best()) {
    offer(*plan, resident_blocks(task, device, *plan));
  }
  const int most = most_threads(g, task.channels, Route::ring);
  for (int loaders = kFewestThreads, tried = 0; loaders < most; loaders += kWarpSize) {
    const std::optional<Plan> strips = plan_strips(task, loaders);
    if (!strips || std::exchange(tried, strips->strips) == strips->strips) continue;
    if (strips->loaders + strips->strip_elements > most) break;
    try_bands(task, device, with_ring(task, *strips, Route::ring), offer);
  }
  for (int width = kWidestBareStrip; takes_bare_ring(task) && width >= 2 * kSegment;
       width -= g.run) {
    try_bands(task, device, plan_bare_strips(task, width), offer);
  }
  return fastest.best();
}

}  // namespace stencils::sweep
