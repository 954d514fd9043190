#include "harness/verify/full_size.hpp"

#include "harness/verify/errors.hpp"

namespace stencils::harness {
namespace {

Verdict explain_errors(const FullSizeCheck& check, int set) {
  std::vector<std::byte> storage;
  const Errors errors(*check.c.problem,
                      check.workspace.comparison_on_host(set, check.standard, storage),
                      check.c.block_outputs());
  Verdict verdict = {.status = Status::wrong,
                     .reason = errors.text(),
                     .explanation = {"the errors lie " + errors.location().text},
                     .max_error = errors.max_error()};
  if (check.draws_errors) verdict.error_map = errors.draw();
  if (errors.are_mostly_unwritten()) {
    verdict.explanation.push_back(std::string("likely cause: ") + kUnwritten);
  }
  return verdict;
}

Verdict run_and_compare(const FullSizeCheck& check) {
  Workspace& workspace = check.workspace;
  Backend& backend = workspace.backend();
  const Strategy strategy = check.c.strategy();
  double max_error = 0;
  for (int set = 0; set < workspace.sets(); ++set) {
    const Comparison comparison = workspace.comparison(set, check.standard);
    workspace.guard_output(set);
    if (check.c.variant->is_in_place) {
      backend.copy(comparison.output, workspace.input(set), check.c.problem->extent.bytes());
    } else {
      backend.poison(comparison);
    }
    backend.fill_shared_memory(kInputGuard);
    backend.run([&](Stream stream) {
      check.launches[set](stream);
      strategy.collect(comparison.output, stream);
    });
    const Mismatches found = backend.compare(comparison);
    if (found.count > 0) return explain_errors(check, set);
    max_error = std::max(max_error, found.max_error);
    if (!workspace.is_output_guard_intact(set)) {
      return {.status = Status::wrong,
              .reason = "it writes outside its output",
              .max_error = max_error};
    }
  }
  return {.max_error = max_error};
}

/// Over many steps, weights of both signs can widen the bound beyond the values themselves.
bool would_zeros_pass(const FullSizeCheck& check) {
  const Problem& problem = *check.c.problem;
  if (problem.steps < 2 || problem.keeps_sign()) return false;
  Backend& backend = check.workspace.backend();
  backend.fill({check.workspace.output(0), problem.extent.bytes()}, std::byte{0});
  const Comparison comparison = check.workspace.comparison(0, check.standard);
  return 2 * backend.compare(comparison).count < comparison.elements;
}

Verdict with_inputs_checked(const Workspace& workspace, Verdict verdict) {
  if (workspace.are_inputs_intact()) return verdict;
  verdict.status = Status::wrong;
  verdict.reason +=
      verdict.reason.empty() ? "it writes into its input" : "; it writes into its input";
  return verdict;
}

}  // namespace

Verdict FullSizeCheck::first() const {
  return with_inputs_checked(workspace, run_and_compare(*this));
}

Verdict FullSizeCheck::second() const {
  workspace.toggle_second_check();
  Verdict verdict = run_and_compare(*this);
  workspace.toggle_second_check();
  verdict = with_inputs_checked(workspace, std::move(verdict));
  if (verdict.is_ok() && would_zeros_pass(*this)) {
    verdict.unchecked.emplace_back(
        "most of the full size: after so many steps, the bound is wider than the values");
  }
  if (verdict.status == Status::wrong) {
    verdict.reason = "right at first, but run again on fresh input: " + verdict.reason;
  }
  return verdict;
}

}  // namespace stencils::harness
