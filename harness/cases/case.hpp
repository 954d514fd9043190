#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/workloads/workload.hpp"

namespace stencils::harness {

/// One variant on one problem: what a record is about.
struct Case {
  std::string name;
  const Workload* workload = nullptr;
  ProblemPointer problem;
  std::shared_ptr<const VariantInfo> variant;
  std::optional<BlockShape> block;
  Cache cache = Cache::cold;
  /// Why it will not run, where that is known beforehand.
  variants::Refusal refusal;

  [[nodiscard]] Strategy strategy() const { return problem->strategy(variant->name); }
};

}  // namespace stencils::harness
