#include "library/box_mean/sweep/plan.hpp"

#include <algorithm>
#include <limits>

namespace stencils::sweep {
namespace {

constexpr int kWarpSize = 32;
constexpr int kWordBytes = 4;
// The store of a row's unaligned ends needs this many threads.
constexpr int kMinThreads = 64;

SharedLayout lay_out(const Task& task, int threads, bool keeps_rows) {
  const Geometry& g = task.geometry;
  const int lag = g.lag_y(static_cast<int>(task.y.radius));
  SharedLayout shared{};
  // The padding takes reads past the last word, and puts the planes in different banks.
  shared.plane = (threads + (g.is_float ? 0 : g.rows)) * g.word_stride();
  shared.totals = g.per_word * shared.plane;
  shared.heads = shared.totals + threads;
  // Float means are as large as the sums, and take their place.
  shared.means = g.is_float ? 0 : shared.heads + threads;
  shared.queue = g.is_float ? shared.heads + threads : shared.means + shared.plane;
  shared.ring = shared.queue + (g.is_float ? (lag / g.rows - 1) * threads : 0);
  shared.end = shared.ring + (keeps_rows ? (round_up(lag, g.rows) + 1) * threads : 0);
  return shared;
}

}  // namespace

std::optional<Plan> plan_strips(const Task& task, int threads, bool keeps_rows) {
  const Geometry& g = task.geometry;
  const int radius = static_cast<int>(task.x.radius);
  const int lead = round_up((g.lag_x(radius) - radius) * task.channels, g.per_word);
  const int halo = lead + radius * task.channels;
  const int run_elements = g.run() * task.channels;
  const int most_runs = (threads * g.per_word - halo) / run_elements;
  if (most_runs < 1) return std::nullopt;
  if (keeps_rows && g.lag_y(static_cast<int>(task.y.radius)) < g.rows) return std::nullopt;

  const int all_runs = ceil_div(static_cast<int>(task.x.size), g.run());
  Plan plan{};
  plan.keeps_rows = keeps_rows;
  plan.lead = lead;
  plan.strips = ceil_div(all_runs, most_runs);
  plan.runs = ceil_div(all_runs, plan.strips);
  plan.threads = std::max(
      kMinThreads, round_up(ceil_div(plan.runs * run_elements + halo, g.per_word), kWarpSize));
  plan.shared = lay_out(task, plan.threads, keeps_rows);
  return plan;
}

void plan_bands(const Task& task, int bands, Plan& plan) {
  const int height = static_cast<int>(task.y.size);
  plan.band_rows = round_up(ceil_div(height, bands), task.geometry.rows);
  plan.bands = ceil_div(height, plan.band_rows);
}

std::optional<Plan> make_plan(const Task& task, const Device& device) {
  for (const bool keeps_rows : {true, false}) {
    for (int threads = keeps_rows ? 256 : 1024; threads >= 256; threads -= 256) {
      auto plan = plan_strips(task, threads, keeps_rows);
      if (!plan || plan->shared.end * kWordBytes > device.shared_per_block) continue;
      if (keeps_rows && task.x.radius > 32) continue;
      plan_bands(task, std::max(1, 2 * device.multiprocessors / plan->strips), *plan);
      return plan;
    }
  }
  return std::nullopt;
}

}  // namespace stencils::sweep
