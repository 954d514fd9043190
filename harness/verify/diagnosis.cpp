#include "harness/verify/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/support/text.hpp"

namespace stencils::harness {
namespace {

using Result = Examiner::Result;
using Cause = std::optional<std::string>;

// On fewer elements, a known mistake can give the variant's very output by chance.
constexpr std::int64_t kTellingElements = 15;
constexpr std::size_t kWitnesses = 3;

bool has_wrong_elements(const Result& result) {
  return result.mismatches.count > 0;
}

/// The failure that shows the most: a showcase if one has wrong elements, else the largest that
/// has.
const Result& clearest_of(const std::vector<Result>& failures) {
  return *std::ranges::max_element(failures, {}, [](const Result& result) {
    const std::int64_t elements = result.trial->problem().extent.elements();
    return std::tuple(has_wrong_elements(result), result.trial->is_showcase,
                      result.trial->is_showcase ? -elements : elements);
  });
}

/// Whether the variant passes some of the trials that `is_kind` picks, and fails none of them.
template <class IsKind>
bool is_right_on(const Evidence& evidence, IsKind is_kind) {
  return evidence.is_complete &&
         std::ranges::any_of(evidence.passes,
                             [&](const Trial* trial) { return is_kind(*trial); }) &&
         std::ranges::none_of(evidence.failures,
                              [&](const Result& result) { return is_kind(*result.trial); });
}

bool is_right_on_whole_blocks(const Subject& subject, const Evidence& evidence) {
  if (!subject.c.block) return false;
  const BlockShape tile = subject.tile();
  const auto by_sides = [&](const Trial& trial) {
    const Shape& sides = trial.problem().shape;
    return sides[0] % tile.x == 0 && sides[1] % tile.y == 0 &&
           (sides.size() < 3 || sides[2] % tile.z == 0);
  };
  const auto by_count = [&](const Trial& trial) {
    return trial.problem().extent.elements() % tile.x == 0;
  };
  // A fault that shows on few shapes may spare the whole ones by luck; a missing guard spares no
  // other.
  const auto fails_most_others = [&](const auto& is_whole) {
    return 2 * std::ssize(evidence.failures) >=
           std::ranges::count_if(evidence.passes,
                                 [&](const Trial* trial) { return !is_whole(*trial); });
  };
  return (is_right_on(evidence, by_sides) && fails_most_others(by_sides)) ||
         (tile.y * tile.z == 1 && is_right_on(evidence, by_count) && fails_most_others(by_count));
}

/// What the kinds of trial that fail have in common.
Cause cause_from_kinds(const Evidence& evidence) {
  const auto is_square = [](const Trial& trial) {
    return std::ranges::min(trial.problem().shape) == std::ranges::max(trial.problem().shape);
  };
  const auto is_dense = [](const Trial& trial) { return trial.layout == Layout::dense; };
  const Trial& smallest = *evidence.failures.front().trial;
  if (is_right_on(evidence, is_dense)) {
    if (smallest.layout == Layout::staggered) return "a race: a __syncthreads() is missing";
    return smallest.layout == Layout::unaligned ? "it assumes aligned pointers"
                                                : "it ignores a pitch";
  }
  const bool passes_a_larger_square = std::ranges::any_of(evidence.passes, [&](const Trial* trial) {
    return is_square(*trial) &&
           trial->problem().shape[0] >= std::ranges::max(smallest.problem().shape);
  });
  if (passes_a_larger_square && is_right_on(evidence, is_square)) {
    return "it swaps width and height, as it is right on squares (see also --args, --swap-grid)";
  }
  return std::nullopt;
}

/// What changes the output when the trial is run again.
Cause cause_from_reruns(const Result& failure, const Errors& errors, Examiner& examiner) {
  const auto differs = [&](const Conditions& conditions) {
    const auto again = examiner.run(*failure.trial, conditions);
    return again && again->observation.output != failure.observation.output;
  };
  try {
    // First, since adding to a float's poison leaves it as it was.
    const auto on_zeros = examiner.run(*failure.trial, {.poisons_output = false});
    if (on_zeros && on_zeros->passed()) return "it counts on an output that starts as zeros";
    if (errors.are_mostly_unwritten()) return kUnwritten;
    if (differs({}) || differs({}) || differs({})) {
      return "its result changes from run to run: a race, a missing __syncthreads(), or memory "
             "that it never set";
    }
    if (differs({.input_guard = std::byte{0x3f}})) return "it reads outside the image";
  } catch (const Error&) {
    return "it does not always survive the same input";
  }
  return std::nullopt;
}

/// The known mistakes that give the variant's very output on this trial.
std::vector<std::string> mistakes_behind(const Result& failure) {
  std::vector<std::string> causes;
  std::vector<std::byte> mistaken(failure.trial->problem().truth_bytes());
  for (const Mistake& mistake : failure.trial->problem().mistakes()) {
    mistake.solve(failure.trial->specimen->arrays(), mistaken.data());
    Comparison comparison = failure.comparison();
    comparison.truth = mistaken.data();
    // A mistaken window has a magnitude of its own, which can be well above the right one's.
    comparison.tolerance.least_magnitude = failure.trial->specimen->mean_magnitude;
    comparison.tolerance.relative = std::max(comparison.tolerance.relative, 1e-5);
    if (host_backend().compare(comparison).count == 0) causes.push_back(mistake.cause);
  }
  return causes;
}

Cause cause_from_mistakes(const Evidence& evidence, const Result& clearest) {
  // Smaller ones too, on which a mistake that is slow to reproduce can still be tried.
  std::vector<const Result*> witnesses = {&clearest};
  for (const Result& failure : evidence.failures) {
    if (witnesses.size() == kWitnesses) break;
    if (has_wrong_elements(failure) &&
        failure.trial->problem().mistakes().size() >
            witnesses.back()->trial->problem().mistakes().size() &&
        failure.mismatches.count >= kTellingElements) {
      witnesses.push_back(&failure);
    }
  }
  std::set<std::string> ruled_out;
  for (const Result* witness : witnesses) {
    for (const std::string& cause : mistakes_behind(*witness)) {
      if (!ruled_out.contains(cause)) return cause;
    }
    for (const Mistake& mistake : witness->trial->problem().mistakes())
      ruled_out.insert(mistake.cause);
  }
  return std::nullopt;
}

Cause likely_cause(const Evidence& evidence, const Result& clearest, const Errors& errors,
                   Examiner& examiner) {
  if (clearest.observation.changed_input) return "it writes into its input";
  if (errors.count() > 0) {
    if (Cause cause = cause_from_mistakes(evidence, clearest)) return cause;
  }
  if (Cause cause = cause_from_kinds(evidence)) return cause;
  if (clearest.observation.wrote_outside)
    return "it writes outside the image: a bounds test is missing or off by one";
  if (errors.count() == 0 || !evidence.is_complete) return std::nullopt;
  if (Cause cause = cause_from_reruns(clearest, errors, examiner)) return cause;
  if (clearest.comparison().rounded && errors.max_error() < 0.01) {
    return fmt::format(
        "the errors are small, {:.1e} at most: too little precision, or one tap "
        "wrong among many",
        errors.max_error());
  }
  return std::nullopt;
}

std::string symptoms_of(const Result& failure) {
  std::vector<std::string> symptoms;
  const Errors errors(failure.trial->problem(), failure.comparison());
  if (errors.count() > 0) symptoms.push_back(errors.text());
  if (failure.observation.changed_input) symptoms.emplace_back("it writes into its input");
  if (failure.observation.wrote_outside) symptoms.emplace_back("it writes outside its output");
  return join(symptoms, "; ");
}

}  // namespace

Outcome diagnose(const Subject& subject, const Evidence& evidence, Examiner& examiner) {
  const Result& smallest = evidence.failures.front();
  const Result& clearest = clearest_of(evidence.failures);
  const Errors errors(clearest.trial->problem(), clearest.comparison());
  Outcome outcome =
      outcome_of(Status::wrong, "on " + smallest.trial->text() + ": " + symptoms_of(smallest));
  outcome.max_error = smallest.mismatches.max_error;
  outcome.reproduce = subject.command_for(smallest.trial->problem().shape) + " --verify-only";
  subject.add_location(errors, " on " + shape_text(clearest.trial->problem().shape), outcome);
  if (is_right_on_whole_blocks(subject, evidence)) {
    outcome.explanation.push_back(fmt::format(
        "it is right only when the size is a multiple of the block ({}), as a kernel with no "
        "bounds guard is; --whole-blocks declares that",
        block_text(subject.tile())));
  } else if (const Cause cause = likely_cause(evidence, clearest, errors, examiner)) {
    outcome.explanation.push_back("likely cause: " + *cause);
  }
  return outcome;
}

}  // namespace stencils::harness
