#include "library/box_mean/panels/time.hpp"

#include <algorithm>
#include <cmath>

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

/// Those of the walks, from the input.
Access reads_of(const Shape& shape, const Plan& plan) {
  return {plan.down_in_turn(), plan.across_in_turn() * shape.channels,
          shape.element_bytes * columns_of_walk(shape.element_bytes),
          plan.walk_rows * plan.layout.input.pitch};
}

/// Those of the walks, to the tile, where each channel has a line of its own.
Access writes_of(const Shape& shape, const Plan& plan) {
  constexpr int kSumBytes = 4;
  const int pitch = plan.layout.tile_pitch;
  if (shape.channels > 1) return writes_to_lines(shape.channels, pitch);
  return {plan.down_in_turn(), plan.across_in_turn(), kSumBytes, plan.walk_rows * pitch};
}

// NOLINTBEGIN(modernize-use-std-numbers): a fitted weight may lie near one by chance

/// A multiprocessor's time for one panel, in nanoseconds, if it holds so many at once.
double nanoseconds_of(const Shape& shape, const Plan& plan, const Work& w, int resident) {
  const bool writes_border = !adds_zeros(shape.x.border) && plan.cut.pieces == 1;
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
          {1, {25.8, 35.6, 34.1, 29.2}},
          {1.0 * w.warps, {34.3, 23.9, 28.1, 0}},
          {1.0 * w.warps * w.walked, {0.919, 1.07, 1.1, 0.913}},
          {reads, {0.139, 0.0394, 0.0486, 0}},
          {shape.is_paired ? 0 : reads, {0.447, 0, 0, 0}},
          {accesses * conflicts_of(reads_of(shape, plan)), {0.231, 0.381, 0.256, 0.398}},
          {w.warps * w.walked * conflicts_of(writes_of(shape, plan)), {0.391, 0.122, 0.104, 0}},
          {segments, {5.13, 4.81, 4.9, 0}},
          {across, {0.829, 1.47, 1.49, 1.77}},
          {segments * w.runs, {6.42, 5.87, 9.79, 13}},
          {writes_border ? across : 0, {3.46, 3.3, 3.11, 4.37}},
          {1.0 * w.loads, {2.96, 2.6, 3.73, 3.65}},
          {w.kilobytes * (plan.layout.means.is_range ? 0 : 1), {13.2, 11.3, 8.59, 5.22}},
          {shape.out_pitch % 16 == 0 ? 0.0 : w.stores, {1.39, 2.45, 1.38, 6.19}},
          // Warps that wait at a barrier, are too few to hide each other's waits, or divide badly.
          {1.0 * (w.warps - w.row_warps) * w.turns * w.runs, {2.48, 6.36, 6.81, 4.59}},
          {all / warps, {7.84, 11.3, 11.7, 9.01}},
          {all * (round_up(resident * w.warps, kSchedulers) / warps - 1),
           {0.946, 0.477, 0.716, 0.84}},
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
      {1, {0.000613, 0.0408, 0.0209, 0.0831}},
      // Too little is in flight.
      {1.0 / resident, {0.0509, 0.0294, 0.0364, 0.00714}},
      {1 / (resident * w.kilobytes), {1.35, 0.87, 1.05, 0}},
      // Pieces scatter over memory's pages.
      {plan.cut.pieces > 1 ? std::min(w.rows / 64.0, 1.0) : 0, {0.0687, 0.047, 0.0552, 0.0488}},
  });
  const double wave = sum({
      {1, {1.06, 1.11, 0.971, 1.85}},
      {1.0 * w.turns, {0.371, 0.324, 0.376, 0.21}},
  });
  const double start = sum({
      {1, {6.83, 6.7, 6.72, 6.23}},
      {std::min(panels, resident) * w.kilobytes, {0.0329, 0.039, 0.0507, 0.0418}},
  });
  const double memory = kilobytes * kilobyte;
  const double waits = ceil_div(all_panels, plan.blocks) * wave;
  // A little more than the greatest of the three, as each mostly hides the others.
  const auto fourth = [](double value) { return value * value * value * value; };
  return start + std::sqrt(std::sqrt(fourth(instructions) + fourth(memory) + fourth(waits)));
}
// NOLINTEND(modernize-use-std-numbers)

}  // namespace stencils::panels
