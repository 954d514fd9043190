#include "library/box_mean/rings/plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "library/arithmetic.hpp"
#include "library/box_mean/cheapest.hpp"

namespace stencils::rings {
namespace {

constexpr int kWordBytes = 4;
// Strips of whole sectors: a sector that two blocks write has to be read from memory first.
constexpr int kSectorBytes = 32;

int lead_of(bool is_aligned) {
  return is_aligned ? 0 : kAlignment - 1;
}

Layout lay_out(const Plan& plan, int radius_y) {
  const int slack = plan.is_aligned ? 0 : kAlignment;
  Layout l{};
  l.lead = lead_of(plan.is_aligned);
  l.width = plan.strip_elements + slack;
  l.runs = ceil_div(l.width, kRun);
  l.columns = l.width + 2 * plan.halo;
  l.row_bytes = l.columns + slack;
  l.step_bytes = (plan.keeps_rows ? 1 : 2) * kStepRows * l.row_bytes;
  l.ring_bytes = ((plan.keeps_rows ? plan.warm_up_steps : 0) + 1 + plan.steps_ahead) * l.step_bytes;
  l.to_leaving = plan.keeps_rows ? l.ring_bytes - 2 * radius_y * l.row_bytes : l.step_bytes / 2;
  l.tile_row_bytes = 2 * l.columns;
  // The last run reads on past the columns, to the end of a quad.
  l.tile_bytes = kStepRows * l.tile_row_bytes + 2 * (kRun + kQuad);
  l.means = l.ring_bytes + 2 * l.tile_bytes;
  l.factors = l.means + kRowWarps * kMeanRowBytes;
  const int cut_runs = 2 * (ceil_div(plan.halo + slack, kRun) + 1);
  l.ratios = l.factors + kWordBytes * kRun * cut_runs;
  l.bytes = l.ratios + kWordBytes * (radius_y + 1);
  return l;
}

/// Divides the rows into `strips`, unless a block cannot hold one.
bool plan_strips(const Task& task, const DeviceLimits& device, int elements, int strips,
                 Plan& plan) {
  plan.strip_elements = round_up(ceil_div(elements, strips), kSectorBytes);
  plan.strips = ceil_div(elements, plan.strip_elements);
  const int reach = static_cast<int>(task.x.radius) * task.channels;
  // Copies that start in the middle of a sector are up to a seventh slower, which a wider halo
  // spares aligned rows. But it must not wrap round its row twice.
  const int least_halo = round_up(reach, kAlignment);
  const int best_halo =
      task.is_aligned ? std::min(round_up(reach, kSectorBytes), elements) : least_halo;
  for (const int steps_ahead : {+kMostStepsAhead, kMostStepsAhead - 1}) {
    for (const int halo : {best_halo, least_halo}) {
      plan.steps_ahead = steps_ahead;
      plan.halo = halo;
      plan.layout = lay_out(plan, static_cast<int>(task.y.radius));
      if (plan.layout.bytes <= device.shared_per_block) {
        return plan.layout.width <= kMostMeans && plan.layout.row_bytes <= kLongestRow;
      }
    }
  }
  return false;
}

// NOLINTBEGIN(modernize-use-std-numbers): a fitted weight may lie near one by chance
/// The weights are fitted to an H100's cold times on random problems.
double predict_time(const Task& task, const DeviceLimits& device, const Plan& plan) {
  const Border border = task.x.border;
  const bool repeats = border != Border::valid && border != Border::zero && border != Border::wrap;
  const double filled = repeats ? static_cast<int>(task.x.radius) * task.channels / 100.0 : 0;
  const double shifts = plan.is_aligned ? 0 : 1;
  const double rereads = plan.keeps_rows ? 0 : 1;
  const double columns = plan.layout.columns / 1000.0;
  const int rows = std::min(plan.band_rows, static_cast<int>(task.y.size));
  const int cut_rows =
      border == Border::valid ? std::min(rows, static_cast<int>(task.y.radius)) : 0;

  const double step = 0.51 + 0.283 * columns + 0.141 * shifts + 0.042 * filled +
                      (plan.steps_ahead < kMostStepsAhead ? 0.02 : 0) +
                      rereads * (0.067 * columns + 0.162 * shifts + (repeats ? 0.132 : 0));
  const double warm_up_step = 0.295 + 0.256 * shifts + 0.069 * filled;
  const double block = 1.86 + step * ceil_div(rows, kStepRows) + warm_up_step * plan.warm_up_steps +
                       0.037 * cut_rows;
  // A multiprocessor holds one block.
  const double threads =
      block * std::ceil(1.0 * plan.strips * plan.bands * task.images / device.multiprocessors);
  // L2 serves the leaving rows of a window up to about this radius.
  constexpr int kLargestCached = 40;
  const double kilobytes = 1e-3 * plan.strips * plan.strip_elements *
                           static_cast<int>(task.y.size) * task.images / device.multiprocessors;
  const double memory = task.y.radius > kLargestCached ? 0.139 * rereads * kilobytes : 0;
  return 3.74 + std::max(threads, memory);
}
// NOLINTEND(modernize-use-std-numbers)

}  // namespace

std::optional<Plan> make_plan(const Task& task, const DeviceLimits& device) {
  constexpr int kNarrowest = 8 * kSectorBytes;
  Plan plan{};
  plan.is_aligned = task.is_aligned;
  plan.warm_up_steps = ceil_div(2 * static_cast<int>(task.y.radius), kStepRows);
  const int elements = static_cast<int>(task.x.size) * task.channels + lead_of(task.is_aligned);
  const auto height = static_cast<int>(task.y.size);
  Cheapest<Plan> choice;
  for (const bool keeps_rows : {true, false}) {
    plan.keeps_rows = keeps_rows;
    for (int widest = kMostMeans, tried = 0; widest >= kNarrowest; widest -= kSectorBytes) {
      const int strips = ceil_div(elements, widest);
      if (std::exchange(tried, strips) == strips ||
          !plan_strips(task, device, elements, strips, plan)) {
        continue;
      }
      for (const int waves : {1, 2, 3}) {
        const int bands = std::max(waves * device.multiprocessors / plan.strips / task.images, 1);
        plan.band_rows = round_up(ceil_div(height, bands), kStepRows);
        plan.bands = ceil_div(height, plan.band_rows);
        plan.microseconds = predict_time(task, device, plan);
        choice.offer(plan, plan.microseconds);
      }
    }
  }
  return choice.best();
}

}  // namespace stencils::rings
