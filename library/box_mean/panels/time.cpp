#include "library/box_mean/panels/time.hpp"

#include <algorithm>
#include <cmath>

#include "library/box_mean/terms.hpp"

namespace stencils::panels {
namespace {

constexpr int kSchedulers = 4;

/// What a block does for one panel.
struct Work {
  int warps;
  /// Of each warp: the rows that it walks, and those that it reads.
  int walked;
  int read;
  /// The warps that have segments, their turns, and the runs of the longest.
  int row_warps;
  int turns;
  int runs;
  int rows;
  /// The rows that are copied one at a time.
  int loads;
  int stores;
  double kilobytes;
};

Work work_of(const Shape& shape, const Plan& plan) {
  const Cut& cut = plan.cut;
  const int rows = cut.rows * cut.images;
  const int walked = round_up(plan.walk_rows, kStep) * plan.walk_turns;
  const int halo = std::min(2 * cut.halo, static_cast<int>(shape.y.size) - cut.rows);
  return {.warps = warps_of(plan.threads),
          .walked = walked,
          .read = walked + 2 * static_cast<int>(shape.y.radius) * plan.walk_turns,
          .row_warps = warps_of(plan.rows_in_turn * plan.segments * shape.channels),
          .turns = ceil_div(rows, plan.rows_in_turn),
          .runs = plan.runs_of_longest_segment(),
          .rows = rows,
          .loads = plan.layout.input.is_range ? 0 : rows + halo,
          .stores = plan.layout.means.is_range ? 0 : rows,
          .kilobytes = rows * cut.pixels * shape.channels * shape.element_bytes / 1000.0};
}

// NOLINTBEGIN(modernize-use-std-numbers): a fitted weight may lie near one by chance

/// A multiprocessor's time for one panel, in nanoseconds, if it holds so many at once.
double nanoseconds_of(const Shape& shape, const Plan& plan, const Work& w, int resident) {
  const Border border = shape.x.border;
  const bool writes_border =
      border != Border::valid && border != Border::zero && plan.cut.pieces == 1;
  const double segments = w.row_warps * w.turns;
  const double reads = w.warps * w.read;
  const double all = reads + segments * (4 * w.runs + 8);
  const double warps = resident * w.warps;
  return sum_of(
      shape.element_bytes, shape.is_float,
      {
          {1, {34.9, 39.6, 42.6, 29.4}},
          {1.0 * w.warps, {29.1, 21.7, 23.1, 0.00482}},
          {1.0 * w.warps * w.walked, {0.599, 0.723, 0.324, 1.06}},
          {reads, {0.453, 0.436, 0.509, 0}},
          {shape.is_paired ? 0 : reads, {0.421, 0, 0, 0}},
          {segments, {15, 13.8, 14.3, 0}},
          {segments * w.runs, {6.02, 3.03, 9.34, 14.8}},
          {writes_border ? segments * static_cast<int>(shape.x.radius) : 0,
           {3.28, 4.25, 3.34, 5.95}},
          {1.0 * w.loads, {3.98, 3.71, 4.66, 4.28}},
          {shape.out_pitch % 16 == 0 ? 0.0 : w.stores, {1.78, 2.53, 1.29, 6.32}},
          // Warps that wait at a barrier, are too few to hide each other's waits, or divide badly.
          {1.0 * (w.warps - w.row_warps) * w.turns * w.runs, {3.73, 6.95, 8.4, 3.08}},
          {all / warps, {8.89, 11.7, 13, 9.88}},
          {all * (round_up(resident * w.warps, kSchedulers) / warps - 1),
           {1.02, 0.418, 0.675, 0.768}},
      });
}

}  // namespace

double microseconds_of(const Shape& shape, const Plan& plan, int resident,
                       const DeviceLimits& device) {
  const auto sum = [&](std::initializer_list<Term> terms) {
    return sum_of(shape.element_bytes, shape.is_float, terms);
  };
  const Work w = work_of(shape, plan);
  const auto all_panels = static_cast<int>(plan.cut.panels());
  const int panels = ceil_div(all_panels, device.multiprocessors);
  const double kilobytes = static_cast<double>(shape.x.size * shape.y.size) * shape.images *
                           shape.channels * shape.element_bytes / 1000 / device.multiprocessors;
  const double instructions = panels * nanoseconds_of(shape, plan, w, resident) / 1000;
  const double memory =
      kilobytes *
      sum({
          {1, {0.024, 0.0524, 0.0387, 0.0833}},
          // Too little is in flight.
          {1.0 / resident, {0.0392, 0.023, 0.0257, 0.00663}},
          {1 / (resident * w.kilobytes), {1.23, 0.834, 0.99, 0}},
          // Pieces scatter over memory's pages.
          {plan.cut.pieces > 1 ? std::min(w.rows / 64.0, 1.0) : 0, {0.0623, 0.0454, 0.0521, 0.049}},
      });
  const double waits =
      ceil_div(all_panels, plan.blocks) * sum({
                                              {1, {1.15, 1.13, 1.05, 1.86}},
                                              {1.0 * w.turns, {0.357, 0.379, 0.364, 0.247}},
                                          });
  const double start = sum({
      {1, {6.82, 6.58, 6.59, 6.16}},
      {std::min(panels, resident) * w.kilobytes, {0.0294, 0.0452, 0.0566, 0.0422}},
  });
  // A little more than the greatest of the three, as each mostly hides the others.
  const auto fourth = [](double value) { return value * value * value * value; };
  return start + std::sqrt(std::sqrt(fourth(instructions) + fourth(memory) + fourth(waits)));
}
// NOLINTEND(modernize-use-std-numbers)

}  // namespace stencils::panels
