#include "library/box_mean/sweep/float_time.hpp"

#include <algorithm>
#include <cmath>

#include "library/arithmetic.hpp"
#include "library/box_mean/terms.hpp"

namespace stencils::sweep {
namespace {

/// Fitted to Hopper's cold times on random problems. Times are in microseconds.
struct Weights {
  double launch;
  /// Of each wave of blocks.
  double start;
  /// A step that only fills the window, as a share of a whole one.
  double warm_up;
  /// A step's latency, which blocks that run together share, and what adds to it.
  double step;
  double per_hundred_of_radius;
  double with_channels;
  /// A step's work, for a thousand of each.
  double loaders;
  double columns;
  /// What is left of that where blocks fill each other's gaps, and memory is not the limit.
  double together;
  /// Memory's time, for a kilobyte of input on each multiprocessor.
  double kilobyte;
  /// The share that more waves add, in which neighbours no longer prefetch for each other in time.
  double out_of_step;
};

// NOLINTBEGIN(modernize-use-std-numbers): a fitted weight may lie near one by chance
constexpr Weights kWithRing = {3.25,  2.19, 1.29,  0.343,  0.116, 0.079,
                               0.927, 2.17, 0.919, 0.0825, 0.046};
constexpr Weights kWithBareRing = {3.6, 2.1, 1, 0.621, 0.144, 0, 0, 1.34, 1, 0.0825, 0.096};
constexpr Weights kWithoutRing = {2.07, 4, 0.376, 0.411, 0.205, 0.007, 3.16, 1.26, 0.821, 0.094, 0};
// NOLINTEND(modernize-use-std-numbers)

const Weights& weights_of(Route route) {
  if (route == Route::rereading) return kWithoutRing;
  return route == Route::ring ? kWithRing : kWithBareRing;
}

}  // namespace

double predict_float_time(const Task& task, const DeviceLimits& device, const Plan& plan,
                          int resident) {
  const Geometry& g = task.geometry;
  const Weights& w = weights_of(plan.route);
  const double blocks =
      std::ceil(1.0 * plan.strips * plan.bands * task.images / device.multiprocessors);
  const double waves = std::ceil(blocks / resident);
  const auto height = static_cast<int>(task.y.size);
  const auto steps_of = [&](int band_rows) {
    return ceil_div(std::min(band_rows, height), g.rows) +
           w.warm_up * ceil_div(g.lag(static_cast<int>(task.y.radius)), g.rows);
  };
  const double latency = w.step + w.per_hundred_of_radius * static_cast<int>(task.x.radius) / 100 +
                         (task.channels > 1 ? w.with_channels : 0);
  const bool overlap = resident > 1 && blocks > 1 && !plan.prefetches;
  const double work = (w.loaders * plan.loaders + w.columns * plan.strip_elements) / 1000 *
                      (overlap ? w.together : 1);
  const double late =
      plan.late_strips == 0 ? 0 : w.start + steps_of(plan.late_band_rows) * (latency + work);
  const double threads = steps_of(plan.band_rows) * (waves * latency + blocks * work) + late;
  // Where memory is the limit, a second wave only adds to it.
  const double memory = (plan.late_strips == 0 ? 1 : 1.04) * w.kilobyte *
                        static_cast<int>(task.x.size) * task.channels * height * task.images *
                        g.element_bytes / 1000 / device.multiprocessors;
  double apart = plan.prefetches && waves > 1 ? 1 : 0;
  // Late strips prefetch across their seam.
  if (plan.late_strips != 0) apart = 0.4;
  return w.launch + waves * w.start + (1 + apart * w.out_of_step) * overlapped({threads, memory});
}

}  // namespace stencils::sweep
