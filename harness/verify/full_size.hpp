#pragma once

#include "harness/verify/subject.hpp"
#include "harness/verify/workspace.hpp"

namespace stencils::harness {

/// Checks a variant on the very problem that it is timed on. Each outcome is `ok` or `wrong`.
struct FullSizeCheck {
  const Subject& subject;
  Workspace& workspace;
  const Launch& launch;
  Tolerance tolerance;

  /// Runs the call into a poisoned output and compares every element.
  [[nodiscard]] Outcome first() const;
  /// The same on other inputs in the same memory, for a call that caches or has stopped working.
  [[nodiscard]] Outcome fresh() const;
};

}  // namespace stencils::harness
