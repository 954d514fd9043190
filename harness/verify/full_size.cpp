#include "harness/verify/full_size.hpp"

namespace stencils::harness {
namespace {

Outcome explain_errors(const FullSizeCheck& check) {
  std::vector<std::byte> output;
  Comparison comparison = check.workspace.comparison_on_host(output);
  comparison.tolerance = check.tolerance;
  const Errors errors(*check.subject.c.problem, comparison);
  Outcome outcome = outcome_of(Status::wrong, errors.text());
  check.subject.add_location(errors, "", outcome);
  if (errors.are_mostly_unwritten()) {
    outcome.explanation.push_back(std::string("likely cause: ") + kUnwritten);
  }
  return outcome;
}

Outcome run_and_compare(const FullSizeCheck& check) {
  Backend& backend = check.workspace.backend();
  Comparison comparison = check.workspace.comparison();
  comparison.tolerance = check.tolerance;
  check.workspace.guard_output();
  backend.poison(comparison);
  backend.run(check.launch);
  const Mismatches found = backend.compare(comparison);
  Outcome outcome;
  if (found.count > 0) {
    outcome = explain_errors(check);
  } else if (!check.workspace.is_output_guard_intact()) {
    outcome = outcome_of(Status::wrong, "it writes outside its output");
  }
  outcome.max_error = found.max_error;
  return outcome;
}

Outcome with_inputs_checked(Workspace& workspace, Outcome outcome) {
  if (workspace.are_inputs_intact()) return outcome;
  outcome.status = Status::wrong;
  outcome.reason +=
      outcome.reason.empty() ? "it writes into its input" : "; it writes into its input";
  return outcome;
}

}  // namespace

Outcome FullSizeCheck::first() const {
  return with_inputs_checked(workspace, run_and_compare(*this));
}

Outcome FullSizeCheck::fresh() const {
  workspace.reverse_inputs();
  Outcome outcome = run_and_compare(*this);
  workspace.reverse_inputs();
  outcome = with_inputs_checked(workspace, std::move(outcome));
  if (outcome.status == Status::wrong) {
    outcome.reason = "right at first, but run again on fresh input: " + outcome.reason;
  }
  return outcome;
}

}  // namespace stencils::harness
