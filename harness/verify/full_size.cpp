#include "harness/verify/full_size.hpp"

#include <fmt/core.h>

namespace stencils::harness {
namespace {

std::string describe(Backend& backend, const Comparison& comparison, const Mismatches& found) {
  const Extent& extent = comparison.extent;
  const std::int64_t source =
      comparison.reversed ? extent.elements() - 1 - found.first : found.first;
  return with_judge(comparison, [&]<class T, class Truth>(Judge<T, Truth>) {
    T got = 0;
    Truth expected = 0;
    backend.copy(&got, static_cast<const T*>(comparison.output) + found.first, sizeof(got));
    backend.copy(&expected, static_cast<const Truth*>(comparison.truth) + source, sizeof(expected));
    return fmt::format("{} of {} elements are wrong; the first, at x={} y={}, is {}, expected {}",
                       found.count, extent.elements(), found.first / extent.channels % extent.width,
                       found.first / extent.row_elements(), got, static_cast<T>(expected));
  });
}

Verdict run_and_compare(Workspace& workspace, const Launch& launch, const Tolerance& tolerance) {
  Backend& backend = workspace.backend();
  Comparison comparison = workspace.comparison();
  comparison.tolerance = tolerance;
  workspace.guard_output();
  backend.poison(comparison);
  backend.run(launch);
  const Mismatches found = backend.compare(comparison);
  Verdict verdict = {std::nullopt, found.max_error};
  if (found.count > 0) {
    verdict.fault = describe(backend, comparison, found);
  } else if (!workspace.is_output_guard_intact()) {
    verdict.fault = "it writes outside its output";
  }
  return verdict;
}

Verdict with_inputs_checked(Workspace& workspace, Verdict verdict) {
  if (!workspace.are_inputs_intact()) verdict.fault = "it writes into its input";
  return verdict;
}

}  // namespace

Verdict check_output(Workspace& workspace, const Launch& launch, const Tolerance& tolerance) {
  return with_inputs_checked(workspace, run_and_compare(workspace, launch, tolerance));
}

Verdict check_fresh_output(Workspace& workspace, const Launch& launch, const Tolerance& tolerance) {
  workspace.reverse_inputs();
  const Verdict verdict = run_and_compare(workspace, launch, tolerance);
  workspace.reverse_inputs();
  return with_inputs_checked(workspace, verdict);
}

}  // namespace stencils::harness
