#pragma once

#include <vector>

#include "harness/verify/battery.hpp"

namespace stencils::harness {

/// A battery's results, each list with the smallest trial first.
struct Evidence {
  std::vector<const Trial*> passes;
  std::vector<Examiner::Result> failures;
  /// False when an error cut the battery short, so that nothing more can be run.
  bool is_complete = true;
};

/// The `wrong` outcome for evidence with failures: the smallest, where the errors lie, and why.
Outcome diagnose(const Subject& subject, const Evidence& evidence, Examiner& examiner);

}  // namespace stencils::harness
