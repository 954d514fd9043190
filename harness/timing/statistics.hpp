#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace stencils::harness {

struct Quartiles {
  double q1 = 0;
  double median = 0;
  double q3 = 0;
};

/// Of at least one sample, interpolating between neighbours as NumPy's `percentile` does.
inline Quartiles quartiles_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double fraction) {
    const double position = fraction * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, samples.size() - 1);
    return std::lerp(samples[below], samples[above], position - std::floor(position));
  };
  return {quantile(0.25), quantile(0.5), quantile(0.75)};
}

/// Half the width of the median's 95% confidence interval, as the notches of a box plot show it.
inline double median_uncertainty(const Quartiles& quartiles, std::size_t samples) {
  return 1.58 * (quartiles.q3 - quartiles.q1) / std::sqrt(static_cast<double>(samples));
}

}  // namespace stencils::harness
