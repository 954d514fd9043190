#include "library/box_mean/panels/time.hpp"

#include <algorithm>

#include "library/box_mean/panels/conflicts.hpp"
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
          .row_warps = warps_of(plan.rows_in_turn * plan.segments * shape.threads_of_pixel()),
          .turns = ceil_div(rows, plan.rows_in_turn),
          .runs = plan.runs_of_longest_segment() *
                  channels_of_segment(shape.element_bytes, shape.channels),
          .rows = rows,
          .loads = plan.layout.input.is_range ? 0 : rows + halo,
          .stores = plan.layout.means.is_range ? 0 : rows,
          .kilobytes = rows * cut.pixels * shape.channels * shape.element_bytes / 1000.0};
}

// NOLINTBEGIN(modernize-use-std-numbers): a fitted weight may lie near one by chance

/// A multiprocessor's time for one panel, in nanoseconds, if it holds so many at once.
double nanoseconds_of(const Shape& shape, const Plan& plan, const Work& w, int resident) {
  const bool writes_border = !adds_zeros(shape.x.border) && plan.cut.pieces == 1;
  // Other borders keep the left one in registers.
  const double border = shape.x.border == Border::wrap ? 1 : 0.75;
  const double segments = w.row_warps * w.turns;
  const double reads = w.warps * w.read;
  const double accesses = shape.element_bytes == 1 && !shape.is_paired ? 2 * reads : reads;
  const double across = segments * static_cast<int>(shape.x.radius) *
                        channels_of_segment(shape.element_bytes, shape.channels);
  const double all = reads + segments * (4 * w.runs + 8);
  const double warps = resident * w.warps;
  return sum_of(
      shape.element_bytes, shape.is_float,
      {
          {1, {47.9, 37.8, 35.6, 29.8}},
          {1.0 * w.warps, {38.2, 26.4, 30.6, 0}},
          {1.0 * w.warps * w.walked, {1.06, 1.04, 1.2, 0.912}},
          {reads, {0.365, 0.0396, 0.0493, 0}},
          {shape.is_paired ? 0 : reads, {0.265, 0, 0, 0}},
          {accesses * conflicts_of_reads(shape, plan), {0.134, 0.389, 0.155, 0.396}},
          {w.warps * w.walked * conflicts_of_writes(shape, plan), {0.236, 0.122, 0.107, 0}},
          {segments, {7.7, 4.57, 4.28, 0}},
          {across, {0.364, 1.39, 1.15, 1.74}},
          {segments * w.runs, {3.44, 5.83, 9.55, 13}},
          {shape.is_paired ? reads : 0, {0, 0.2, 0, 0}},
          {shape.is_paired ? segments * w.runs : 0, {0, 2, 0, 0}},
          {writes_border ? border * across : 0, {3.11, 3.25, 3.01, 3.89}},
          {1.0 * w.loads, {5.39, 2.68, 3.94, 3.67}},
          {w.kilobytes * (plan.layout.means.is_range ? 0 : 1), {10.1, 11.2, 7.63, 5.19}},
          {shape.out_pitch % 16 == 0 ? 0.0 : w.stores, {2.1, 2.54, 1.43, 6.15}},
          // Warps that wait at a barrier, are too few to hide each other's waits, or divide badly.
          {1.0 * (w.warps - w.row_warps) * w.turns * w.runs, {1.3, 5.67, 5.6, 4.55}},
          {all / resident, {0.236, 0.0496, 0.0492, 0.0495}},
          {all / warps, {10.5, 10.7, 11, 9}},
          {all * (round_up(resident * w.warps, kSchedulers) / warps - 1),
           {0.795, 0.467, 0.753, 0.834}},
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
  const double kilobyte = sum({
      {1, {0, 0.0484, 0.0223, 0.0807}},
      // Too little is in flight.
      {1.0 / resident, {0.0268, 0.0172, 0.0287, 0.00496}},
      {1 / (resident * w.kilobytes), {1.78, 0.957, 1.14, 0}},
      // Pieces scatter over memory's pages.
      {plan.cut.pieces > 1 ? std::min(w.rows / 64.0, 1.0) : 0, {0.0282, 0.0393, 0.0508, 0.04}},
  });
  const double wave = sum({
      {1, {1.02, 1.09, 0.918, 1.79}},
      {1.0 * w.turns, {0.386, 0.298, 0.332, 0.212}},
  });
  const double start = sum({
      {1, {6.17, 7.13, 6.46, 6.23}},
      {std::min(panels, resident) * w.kilobytes, {0.0453, 0.0396, 0.0485, 0.0416}},
  });
  const double memory = kilobytes * kilobyte;
  const double waits = ceil_div(all_panels, plan.blocks) * wave;
  // Whole pixels of bytes share a run's overhead, and the weights lie between them and the rest.
  const bool shares_runs = channels_of_segment(shape.element_bytes, shape.channels) > 1;
  const double scale = shape.element_bytes == 1 && !shares_runs ? 1.025 : 1;
  return scale * (start + overlapped({instructions, memory, waits}));
}
// NOLINTEND(modernize-use-std-numbers)

}  // namespace stencils::panels
