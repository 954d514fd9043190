#pragma once

#include "harness/workloads/workload.hpp"

namespace stencils::harness {

/// Throws `InvalidArgument` for a problem that has no mean.
ProblemPointer make_problem(const BoxMeanProblem& spec);

}  // namespace stencils::harness
