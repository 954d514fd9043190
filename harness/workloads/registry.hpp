#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "harness/workloads/workload.hpp"

// From the typed registry of a workload's variants to the harness's untyped view of them.
namespace stencils::harness {

template <class Call>
std::vector<VariantInfo> registered_variants() {
  std::vector<VariantInfo> all;
  for (const variants::Variant<Call>& variant : variants::registry<Call>()) {
    all.push_back({variant.name, variant.summary, variant.supports, variant.processor, variant.peer,
                   variant.shared_memory, variant.robust, variant.block, variant.unavailable});
  }
  std::ranges::sort(all, {}, &VariantInfo::name);
  return all;
}

/// `make_call(problem, buffers)` gives the workload's `Call`.
template <class Call, class Spec = decltype(Call::problem)>
Strategy registered_strategy(const std::string& name, const Spec& problem,
                             Call (*make_call)(const Spec&, const Buffers&)) {
  const auto& variant =
      *std::ranges::find(variants::registry<Call>(), name, &variants::Variant<Call>::name);
  Strategy strategy;
  strategy.refusal = variant.unavailable;
  if (!strategy.refusal && variant.refuses) strategy.refusal = variant.refuses(problem);
  if (strategy.refusal) return strategy;
  if (variant.work) strategy.work = variant.work(problem);
  if (variant.error_bound && problem.type == ElementType::f32) {
    strategy.error_bound = variant.error_bound(problem);
  }
  strategy.scratch_bytes = [&variant, problem] {
    return variant.scratch_bytes ? variant.scratch_bytes(problem) : 0;
  };
  strategy.prepare = [&variant, problem, make_call](const Buffers& buffers) {
    return variant.prepare(make_call(problem, buffers));
  };
  return strategy;
}

}  // namespace stencils::harness
