#include "library/box_mean/rings/time.hpp"

#include <algorithm>
#include <cmath>

#include "library/arithmetic.hpp"
#include "library/box_mean/terms.hpp"

namespace stencils::rings {

// NOLINTBEGIN(modernize-use-std-numbers): a fitted weight may lie near one by chance
double time_of_block(const Task& task, const Plan& plan, bool is_outer) {
  const Border border = task.x.border;
  const bool fills =
      is_outer && !adds_zeros(border) && (border != Border::wrap || !plan.is_aligned);
  const bool is_cut = is_outer && border == Border::valid && task.x.radius > 0;
  const int sides = plan.strips == 1 ? 2 : 1;
  const double filled = fills ? sides * static_cast<int>(task.x.radius) * task.channels / 100.0 : 0;
  const double shifts = plan.is_aligned ? 0 : 1;
  const double columns = plan.layout.columns / 1000.0;
  const double run = 1.0 * plan.lanes.run / Lanes::kLongestRun;
  const int rows =
      std::min((is_outer ? plan.outer : plan.inner).rows, static_cast<int>(task.y.size));
  const int cut_rows =
      border == Border::valid ? std::min(rows, static_cast<int>(task.y.radius)) : 0;

  const bool in_floats = task.x.full_count() * task.y.full_count() <= kMostPixelsInFloats;
  const double cut = is_cut ? 1 : 0;
  const double means = in_floats ? 0.224 + 0.0641 * cut : 0.263 + 0.0782 * cut;
  const double step = 0.192 + 0.0223 * task.channels + means * run +
                      (plan.lanes.has_conflicts() ? 0.0772 : 0) + 0.189 * columns + 0.076 * shifts +
                      (fills ? 0.0327 + 0.0181 * filled : 0) +
                      (plan.steps_ahead < kMostStepsAhead ? 0.0382 : 0) +
                      (plan.keeps_rows ? 0 : 0.0448 * columns + 0.0446 * filled);
  const double warm_up_step = 0.246 + 0.251 * shifts + 0.0583 * filled;
  return 0.908 + 1.85 * run + step * ceil_div(rows, kStepRows) + warm_up_step * plan.warm_up_steps +
         0.00595 * cut_rows;
}

double predict_time(const Task& task, const DeviceLimits& device, const Plan& plan, double block) {
  // A multiprocessor holds one block.
  const double threads =
      block * std::ceil(1.0 * plan.blocks() * task.images / device.multiprocessors);
  const double kilobytes = 1e-3 * static_cast<double>(task.x.size * task.y.size) * task.channels *
                           task.images / device.multiprocessors;
  // Strips that are out of step each read their halo from memory.
  const bool is_in_step = plan.inner_strips() == 0 || plan.inner.count == plan.outer.count;
  const double halo = is_in_step ? 0 : 1.0 * plan.layout.columns / plan.strip_elements - 1;
  // L2 serves the leaving rows of a small window.
  constexpr double kLargestCached = 48'000;
  const double reread =
      plan.keeps_rows
          ? 0
          : std::min(static_cast<int>(task.y.radius) * plan.layout.columns / kLargestCached, 1.0);
  const double memory = kilobytes * (0.0698 + 0.0832 * halo + 0.0405 * reread);
  return 4.15 + overlapped({threads, memory});
}
// NOLINTEND(modernize-use-std-numbers)

}  // namespace stencils::rings
