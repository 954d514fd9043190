#pragma once

#include <vector>

#include "harness/cases/case.hpp"
#include "harness/cases/scope.hpp"
#include "harness/machine/machine.hpp"

namespace stencils::harness {

/// The cases that the flags and the filter select, in the order that they run, those of one problem
/// together. Throws `InvalidArgument` when there are none.
std::vector<Case> plan_cases(const std::vector<Scope>& scopes, const Options& options,
                             const Machine& machine);

/// Drops the cases of variants that cannot run on this machine, unless they were asked for by name.
/// Throws `InvalidArgument` when no case can run.
std::vector<Case> keep_runnable(std::vector<Case> cases, const Options& options,
                                const Machine& machine);

}  // namespace stencils::harness
