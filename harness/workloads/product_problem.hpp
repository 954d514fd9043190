#pragma once

#include "harness/workloads/workload.hpp"

namespace stencils::harness {

ProblemPointer make_problem(const ProductProblem& spec);

}  // namespace stencils::harness
