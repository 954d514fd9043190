#pragma once

#include "harness/workloads/workload.hpp"

namespace stencils::harness {

/// Throws `InvalidArgument` for a problem that has no mean.
ProblemPointer make_problem(const BoxMeanProblem& spec);

/// The reference, on dense arrays.
void solve_box_mean(const BoxMeanProblem& spec, const void* in, void* truth);

TrialShapes box_mean_trial_shapes(Radius radius, BlockShape tile);
std::vector<Mistake> box_mean_mistakes(const BoxMeanProblem& spec);

}  // namespace stencils::harness
