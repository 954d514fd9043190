#pragma once

#include <string>
#include <vector>

#include "harness/options/options.hpp"
#include "harness/timing/timer.hpp"

namespace stencils::harness {

/// The fewest runs that a timed case needs: two checks and three samples.
inline constexpr int kFewestRuns = 5;

struct Samples {
  std::vector<double> microseconds;
  /// The median of each repetition.
  std::vector<double> repetitions;
  std::string disturbed;

  template <class Archive>
  void fields(Archive& archive) {
    archive(microseconds, repetitions, disturbed);
  }
};

/// Warms up, then samples until the median is stable or the budget is spent, once a repetition.
Samples take_samples(Timer& timer, const Timed& timed, Processor processor,
                     const Sampling& sampling);

}  // namespace stencils::harness
