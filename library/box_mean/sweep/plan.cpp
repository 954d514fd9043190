#include "library/box_mean/sweep/plan.hpp"

#include <algorithm>
#include <limits>

#include "library/arithmetic.hpp"
#include "library/box_mean/sweep/tile_layout.hpp"

namespace stencils::sweep {
namespace {

constexpr int kWarpSize = 32;
constexpr int kWordBytes = 4;
// Strips of whole sectors: a sector that two blocks write has to be read from memory first.
constexpr int kSectorBytes = 32;

SharedLayout lay_out(const Task& task, int threads, bool keeps_rows) {
  const Geometry& g = task.geometry;
  const int lag = g.lag(static_cast<int>(task.y.radius));
  SharedLayout shared{};
  if (g.is_float) {
    shared.totals = threads * kFloatColumnStride;
    shared.heads = shared.totals + threads;
    shared.queue = shared.heads + threads;
    shared.ring = shared.queue + (lag / g.rows - 1) * threads;
  } else {
    shared.ring = IntegerTile(g.run, threads).words(g.rows);
  }
  shared.end = shared.ring + (keeps_rows ? (round_up(lag, g.rows) + 1) * threads : 0);
  return shared;
}

}  // namespace

std::optional<Plan> plan_strips(const Task& task, int threads, bool keeps_rows) {
  const Geometry& g = task.geometry;
  if (keeps_rows && !g.is_float) return std::nullopt;
  const int radius = static_cast<int>(task.x.radius);
  const int reach = radius * task.channels;
  Plan plan{};
  plan.keeps_rows = keeps_rows;
  // An unaligned integer row is stored with the help of the run before the first.
  plan.lead = g.is_float ? g.lag(radius) * task.channels - reach : round_up(reach, g.cell) + g.run;
  const int halo = g.is_float ? plan.lead + reach : round_up(plan.lead + reach, g.run);
  const int unit = g.is_float ? g.run * task.channels : kSectorBytes / g.element_bytes;
  const int most_units = (threads * g.cell - halo) / unit;
  if (most_units < 1) return std::nullopt;

  const int all_units = ceil_div(static_cast<int>(task.x.size) * task.channels, unit);
  plan.strips = ceil_div(all_units, most_units);
  plan.strip_elements = ceil_div(all_units, plan.strips) * unit;
  plan.threads = round_up(ceil_div(plan.strip_elements + halo, g.cell), kWarpSize);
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
