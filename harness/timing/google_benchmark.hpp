#pragma once

#include <functional>
#include <string>
#include <vector>

// All use of Google Benchmark, which filters the cases and repeats their measurements.
namespace stencils::harness {

/// Which of the names `--benchmark_filter` selects. Throws `InvalidArgument` if it selects none.
std::vector<bool> match_filter(const std::vector<std::string>& names, const std::string& filter);

/// Runs `measure`, which returns microseconds, as a manually timed benchmark, and returns the time
/// that is reported for each repetition.
std::vector<double> repeat(int repetitions, const std::function<double()>& measure);

}  // namespace stencils::harness
