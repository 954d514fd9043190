#include "harness/timing/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "harness/support/stopwatch.hpp"
#include "harness/timing/google_benchmark.hpp"
#include "harness/timing/statistics.hpp"

namespace stencils::harness {
namespace {

constexpr std::size_t kFewestSamples = 3;
// A few samples can agree by chance, so a short call is sampled at least this often.
constexpr std::size_t kEnoughSamples = 25;
constexpr double kLargestShareOfBudget = 0.25;
constexpr std::size_t kMostSamples = 1000;
constexpr double kWarmupSeconds = 0.002;
// CUDA's events tick every 32 ns, so no median is known better than this.
constexpr double kResolutionMicroseconds = 0.032;

struct Goal {
  /// The median's uncertainty, as a fraction of it.
  double precision;
  /// After so long, fewer than `kEnoughSamples` will do: a long call averages out its own noise.
  double enough_seconds;
  double share_of_budget;
};

// A CPU shared with other programs may never settle, so it is given up on sooner. But its samples
// must outlast a spell without a core, in which they agree closely on the scheduler's time slice.
constexpr Goal goal_for(Processor processor) {
  return processor == Processor::gpu ? Goal{0.0025, 0.02, kLargestShareOfBudget}
                                     : Goal{0.02, 0.25, 0.05};
}

bool is_enough(const std::vector<double>& samples, double seconds, Goal goal,
               const Sampling& sampling) {
  const std::size_t count = samples.size();
  if (sampling.fixed_samples) return std::ssize(samples) >= *sampling.fixed_samples;
  if (count < kFewestSamples || seconds < sampling.min_seconds) return false;
  const double enough_seconds =
      std::min(goal.enough_seconds, kLargestShareOfBudget * sampling.budget_seconds);
  if (count < kEnoughSamples && seconds < enough_seconds) return false;
  if (count >= kMostSamples || seconds >= goal.share_of_budget * sampling.budget_seconds) {
    return true;
  }
  const Quartiles quartiles = quartiles_of(samples);
  return median_uncertainty(quartiles, count) <=
         std::max(goal.precision * quartiles.median, kResolutionMicroseconds);
}

}  // namespace

Samples take_samples(Timer& timer, const Timed& timed, Processor processor,
                     const Sampling& sampling) {
  const Stopwatch warmup;
  while (warmup.seconds() < std::max(kWarmupSeconds, sampling.warmup_seconds)) timer.sample(timed);

  Samples all;
  all.repetitions = repeat(sampling.repetitions, [&] {
    std::vector<double> samples;
    const Stopwatch stopwatch;
    while (!is_enough(samples, stopwatch.seconds(), goal_for(processor), sampling)) {
      // Whole nanoseconds are finer than either clock, and keep the files short.
      samples.push_back(std::max(std::round(timer.sample(timed) * 1e3), 1.0) / 1e3);
    }
    all.microseconds.insert(all.microseconds.end(), samples.begin(), samples.end());
    return quartiles_of(samples).median;
  });
  all.disturbed = timer.take_disturbance();
  return all;
}

}  // namespace stencils::harness
