#pragma once

#include <optional>
#include <string>

#include "harness/verify/workspace.hpp"

namespace stencils::harness {

struct Verdict {
  /// What is wrong, if anything is.
  std::optional<std::string> fault;
  double max_error = 0;
};

/// Runs the call into a poisoned output and compares every element.
Verdict check_output(Workspace& workspace, const Launch& launch, const Tolerance& tolerance);

/// The same on other inputs in the same memory, to catch a call that caches or has stopped working.
Verdict check_fresh_output(Workspace& workspace, const Launch& launch, const Tolerance& tolerance);

}  // namespace stencils::harness
