#pragma once

#include <vector>

#include "harness/cases/case.hpp"
#include "harness/cases/outcome.hpp"
#include "harness/verify/workspace.hpp"

namespace stencils::harness {

/// Runs the cases in a worker process, and in a new one after each that crashes, hangs or spoils
/// the CUDA context. The outcomes are in the cases' order; after an interrupt there are fewer.
std::vector<Outcome> run_cases(const std::vector<Case>& cases, const Options& options,
                               const InputSource& source);

}  // namespace stencils::harness
