#pragma once

#include <vector>

#include "harness/workloads/workload.hpp"

namespace stencils::harness {

/// A workload with its share of the selection.
struct Scope {
  const Workload* workload = nullptr;
  std::vector<VariantInfo> variants;
  /// Its types are filled in, and its sizes are those that the workload takes.
  Selection selection;
};

/// The workloads that the flags select. Throws `InvalidArgument` for a value that none takes.
std::vector<Scope> select_scopes(const Options& options);

}  // namespace stencils::harness
