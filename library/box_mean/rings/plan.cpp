#include "library/box_mean/rings/plan.hpp"

#include <algorithm>
#include <utility>

#include "library/arithmetic.hpp"
#include "library/box_mean/cheapest.hpp"
#include "library/box_mean/rings/time.hpp"

namespace stencils::rings {
namespace {

constexpr int kWordBytes = 4;
// Strips of whole sectors: a sector that two blocks write has to be read from memory first.
constexpr int kSectorBytes = 32;

int lead_of(bool is_aligned) {
  return is_aligned ? 0 : kAlignment - 1;
}

int gap_of(const Task& task) {
  if (task.is_aligned || task.x.border != Border::wrap) return 0;
  // No vector may be needed for both ends of a row, however that is shifted.
  constexpr int kLeast = 2 * (kAlignment - 1);
  const int elements = static_cast<int>(task.x.size) * task.channels;
  return round_up(elements + kLeast, kAlignment) - elements;
}

Layout lay_out(const Task& task, const Plan& plan) {
  const auto radius_y = static_cast<int>(task.y.radius);
  const int slack = plan.is_aligned ? 0 : kAlignment;
  const int run = plan.lanes.run;
  Layout l{};
  l.lead = lead_of(plan.is_aligned);
  l.width = plan.strip_elements + slack;
  l.runs = ceil_div(l.width, run);
  l.columns = l.width + 2 * plan.halo;
  l.gap = gap_of(task);
  const int summed = plan.is_aligned ? l.columns : round_up(l.columns, plan.lanes.columns());
  l.row_bytes = round_up(summed + 2 * l.gap + slack, kAlignment);
  l.step_rows = (plan.keeps_rows ? 1 : 2) * kStepRows;
  l.ring_rows = ((plan.keeps_rows ? plan.warm_up_steps : 0) + 1 + plan.steps_ahead) * l.step_rows;
  l.to_last_use = plan.keeps_rows ? 2 * radius_y : l.ring_rows - kStepRows;
  l.ring_bytes = l.ring_rows * l.row_bytes;
  l.tile_row_bytes = 2 * summed;
  // The last run reads on past the columns, to the end of a quad.
  l.tile_bytes = kStepRows * l.tile_row_bytes + round_up(2 * (run + kQuad), kAlignment);
  l.starts = l.ring_bytes + 2 * l.tile_bytes;
  l.means = l.starts + (plan.is_aligned ? 0 : 2 * kWordBytes * l.ring_rows);
  l.factors = l.means + kRowWarps * plan.lanes.mean_row_bytes();
  const int cut_runs = 2 * (ceil_div(plan.halo + slack, run) + 1);
  l.ratios = l.factors + kWordBytes * run * cut_runs;
  l.bytes = l.ratios + kWordBytes * (radius_y + 1);
  return l;
}

/// Takes the shortest runs that cover the strip, if any do.
bool choose_lanes(const Task& task, Plan& plan) {
  return std::ranges::any_of(kRuns, [&](int run) {
    if (!has_kernel(task.channels, run)) return false;
    plan.lanes = {run};
    plan.layout = lay_out(task, plan);
    return plan.layout.width <= plan.lanes.most_means() &&
           plan.layout.row_bytes <= plan.lanes.longest_row();
  });
}

/// Divides the rows into `strips`, unless a block cannot hold one.
bool plan_strips(const Task& task, const DeviceLimits& device, int elements, int strips,
                 Plan& plan) {
  plan.strip_elements = round_up(ceil_div(elements, strips), kSectorBytes);
  plan.strips = ceil_div(elements, plan.strip_elements);
  const int reach = static_cast<int>(task.x.radius) * task.channels;
  // Copies that start in the middle of a sector are up to a seventh slower, which a wider halo
  // spares aligned rows. But it must not wrap round its row twice.
  const int least_halo = round_up(reach, task.is_aligned ? +kAlignment : +kQuad);
  const int best_halo =
      task.is_aligned ? std::min(round_up(reach, kSectorBytes), elements) : least_halo;
  for (const int steps_ahead : {+kMostStepsAhead, kMostStepsAhead - 1}) {
    for (const int halo : {best_halo, least_halo}) {
      plan.steps_ahead = steps_ahead;
      plan.halo = halo;
      if (choose_lanes(task, plan) && plan.layout.bytes <= device.shared_per_block) return true;
    }
  }
  return false;
}

/// The `most`, or fewer if that makes them no taller.
Bands bands_of(int height, int most) {
  const int rows = round_up(ceil_div(height, most), kStepRows);
  return {ceil_div(height, rows), rows};
}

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
    for (int widest = Lanes{Lanes::kLongestRun}.most_means(), tried = 0; widest >= kNarrowest;
         widest -= kSectorBytes) {
      const int strips = ceil_div(elements, widest);
      if (std::exchange(tried, strips) == strips ||
          !plan_strips(task, device, elements, strips, plan)) {
        continue;
      }
      // Returns whether the outer strips are the slower, and so could do with more bands.
      const auto offer = [&](int inner, int outer) {
        plan.inner = bands_of(height, inner);
        plan.outer = bands_of(height, outer);
        const double inner_time = time_of_block(task, plan, false);
        const double outer_time = time_of_block(task, plan, true);
        plan.microseconds = predict_time(task, device, plan, std::max(inner_time, outer_time));
        choice.offer(plan, plan.microseconds);
        return outer_time > inner_time;
      };
      for (const int waves : {1, 2, 3}) {
        const int blocks = waves * device.multiprocessors / task.images;
        const int bands = std::max(blocks / plan.strips, 1);
        if (!offer(bands, bands)) continue;
        // Strips that are out of step each read their halo from memory, which rereading cannot
        // afford.
        if (plan.inner_strips() == 0 || !keeps_rows) continue;
        for (const int inner : {bands, bands - 1, bands * 9 / 10, bands * 4 / 5}) {
          const int outer = (blocks - plan.inner_strips() * inner) / plan.outer_strips();
          if (inner > 0 && outer > inner && !offer(inner, outer)) break;
        }
      }
    }
  }
  return choice.best();
}

}  // namespace stencils::rings
