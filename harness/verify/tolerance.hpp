#pragma once

#include <cmath>

#include "harness/backend/comparison.hpp"
#include "harness/workloads/workload.hpp"

namespace stencils::harness {

inline double mean_magnitude_of(const void* floats, const Extent& extent) {
  const std::int64_t count = extent.elements();
  double sum = 0;
#pragma omp parallel for reduction(+ : sum) if (count > 100'000)
  for (std::int64_t i = 0; i < count; ++i) sum += std::fabs(static_cast<const float*>(floats)[i]);
  return sum / static_cast<double>(count);
}

/// What a variant is held to. `mean_magnitude`, the input's, matters only if it is not robust.
inline Tolerance tolerance_for(const Problem& problem, const Strategy& strategy, bool robust,
                               bool has_exact_sums, double mean_magnitude) {
  if (!problem.accuracy) return {};
  const double least_magnitude = robust ? 0 : mean_magnitude;
  if (strategy.error_bound) return {strategy.error_bound->relative, least_magnitude};
  if (!robust) return {problem.accuracy->drift_bound, least_magnitude};
  return {has_exact_sums ? problem.accuracy->exact_sum_bound : problem.accuracy->bound};
}

}  // namespace stencils::harness
