#include "harness/verify/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace stencils::harness {
namespace {

using Cause = std::optional<std::string>;

// On fewer elements, a known mistake can give the variant's very output by chance.
constexpr std::int64_t kTellingElements = 15;
constexpr std::size_t kWitnesses = 3;

/// What the kinds of trial that fail have in common.
Cause cause_from_kinds(const Evidence& evidence) {
  const auto is_square = [](const Trial& trial) {
    return std::ranges::min(trial.problem().extent.shape) ==
           std::ranges::max(trial.problem().extent.shape);
  };
  const auto is_dense = [](const Trial& trial) { return trial.layout == Layout::dense; };
  const Trial& smallest = *evidence.failures.front().trial;
  if (evidence.is_right_on(is_dense)) {
    if (smallest.layout == Layout::staggered) return "a race: a __syncthreads() is missing";
    return smallest.layout == Layout::unaligned ? "it assumes aligned pointers"
                                                : "it ignores a pitch";
  }
  const bool passes_a_larger_square = std::ranges::any_of(evidence.passes, [&](const Trial* trial) {
    return is_square(*trial) &&
           trial->problem().extent.shape[0] >= std::ranges::max(smallest.problem().extent.shape);
  });
  if (passes_a_larger_square && evidence.is_right_on(is_square)) {
    return "it swaps width and height, as it is right on squares (see also --args, --swap-grid)";
  }
  return std::nullopt;
}

/// That of the failure itself, if its trial cannot be run again.
std::vector<std::byte> output_under(const Conditions& conditions, const TrialResult& failure,
                                    const Rerun& rerun) {
  const auto again = rerun(*failure.trial, conditions);
  return again ? again->observation.output : failure.observation.output;
}

/// Whether the output follows what shared memory held before, and nothing else.
bool reads_stale_shared_memory(const TrialResult& failure, const Rerun& rerun) {
  const auto output_after = [&](std::byte fill) {
    return output_under({.shared_memory = fill}, failure, rerun);
  };
  try {
    const auto on_zeros = output_after(std::byte{0});
    return on_zeros != failure.observation.output &&
           output_after(kInputGuard) == failure.observation.output &&
           output_after(std::byte{0}) == on_zeros;
  } catch (const Error&) {
    return false;
  }
}

/// What changes the output when the trial is run again.
Cause cause_from_reruns(const TrialResult& failure, const Errors& errors, const Rerun& rerun) {
  const auto differs = [&](const Conditions& conditions) {
    return output_under(conditions, failure, rerun) != failure.observation.output;
  };
  try {
    // First, since adding to a float's poison leaves it as it was.
    const auto on_zeros = rerun(*failure.trial, {.poisons_output = false});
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

/// Whether it is right after every other number of steps, and wrong after those between.
Cause cause_from_parity(const Evidence& evidence) {
  for (const int parity : {0, 1}) {
    const auto has_parity = [&](const Trial& trial) { return trial.problem().steps % 2 == parity; };
    const auto is_later = [&](const Trial& trial) {
      return has_parity(trial) &&
             trial.problem().steps > evidence.failures[0].trial->problem().steps;
    };
    if (evidence.is_right_on(has_parity) && evidence.is_right_on(is_later)) {
      return fmt::format("it leaves its result in the other buffer after an {} number of steps",
                         parity == 0 ? "odd" : "even");
    }
  }
  return std::nullopt;
}

Cause cause_from_later_steps(const Evidence& evidence, const Errors& errors) {
  const auto is_one_step = [](const Trial& trial) { return trial.problem().steps == 1; };
  if (!evidence.is_right_on(is_one_step)) return std::nullopt;
  switch (errors.location().kind) {
    case Location::Kind::edges:
      return "it applies the border only at the first step";
    case Location::Kind::seams:
      return "a tile's halo is stale after the first step";
    case Location::Kind::other:
      break;
  }
  return "one step is right, so a later one reads stale values, or updates the grid in place";
}

Cause cause_from_size_of(const Errors& errors, ElementType type) {
  if (errors.max_error() >= 0.01) return std::nullopt;
  const int digits = facts_of(type).digits;
  const int right_digits = -std::ilogb(errors.max_error());
  // Rounding errors add up, so a few digits fewer are right than the arithmetic has.
  const char* like = "";
  if (digits > 24 && right_digits >= 17) like = ", as with f32 arithmetic or weights";
  if (digits >= 24 && right_digits <= 13) like = ", as with TF32 or half arithmetic";
  return fmt::format(
      "the errors are small, {:.1e} at most: too little precision{}, or one tap wrong among many",
      errors.max_error(), like);
}

/// The known mistakes that give the variant's very output on this trial.
std::vector<std::string> mistakes_behind(const TrialResult& failure) {
  const TrialData& data = *failure.trial->data;
  const Problem& problem = *data.problem;
  Comparison comparison = failure.comparison();
  if (problem.accuracy) {
    // A mistaken window has a magnitude of its own, which can be well above the right one's.
    comparison.tolerance = {std::max(comparison.tolerance.relative, 1e-5),
                            data.mean_magnitude * problem.accuracy->gain};
  }
  std::vector<std::string> causes;
  std::vector<std::byte> mistaken(data.truth.size());
  for (const Mistake& mistake : problem.mistakes()) {
    Comparison loose = comparison;
    if (!mistake.margins.empty()) loose.judged = interior_of(problem.extent, mistake.margins);
    // Where the right answer passes too, a match would say nothing.
    if (host_backend().compare(loose).count == 0) continue;
    mistake.solve(data.arrays(), mistaken.data());
    loose.truth = {.values = mistaken.data(), .magnitudes = loose.truth.magnitudes};
    if (host_backend().compare(loose).count == 0) causes.push_back(mistake.cause);
  }
  return causes;
}

Cause cause_from_mistakes(const Evidence& evidence, const TrialResult& clearest) {
  // Smaller ones too, on which a mistake that is slow to reproduce can still be tried.
  std::vector<const TrialResult*> witnesses = {&clearest};
  for (const TrialResult& failure : evidence.failures) {
    if (witnesses.size() == kWitnesses) break;
    if (failure.trial->problem().mistakes().size() >
            witnesses.back()->trial->problem().mistakes().size() &&
        failure.mismatches.count >= kTellingElements) {
      witnesses.push_back(&failure);
    }
  }
  std::set<std::string> ruled_out;
  for (const TrialResult* witness : witnesses) {
    for (const std::string& cause : mistakes_behind(*witness)) {
      if (!ruled_out.contains(cause)) return cause;
    }
    for (const Mistake& mistake : witness->trial->problem().mistakes())
      ruled_out.insert(mistake.cause);
  }
  return std::nullopt;
}

}  // namespace

bool Evidence::is_right_on(const std::function<bool(const Trial&)>& is_kind) const {
  return is_complete &&
         std::ranges::any_of(passes, [&](const Trial* trial) { return is_kind(*trial); }) &&
         std::ranges::none_of(failures,
                              [&](const TrialResult& result) { return is_kind(*result.trial); });
}

Cause likely_cause(const Evidence& evidence, const TrialResult& clearest, const Errors& errors,
                   const Rerun& rerun) {
  if (clearest.observation.changed_input) return "it writes into its input";
  if (Cause cause = cause_from_parity(evidence)) return cause;
  if (errors.count() > 0) {
    if (Cause cause = cause_from_mistakes(evidence, clearest)) return cause;
    if (evidence.is_complete && reads_stale_shared_memory(clearest, rerun)) {
      return "it reads shared memory before writing it: a part of the tile is left out, or a "
             "__syncthreads() is missing";
    }
  }
  if (Cause cause = cause_from_kinds(evidence)) return cause;
  if (clearest.observation.wrote_outside) {
    return "it writes outside the image: a bounds test is missing or off by one";
  }
  if (errors.count() == 0 || !evidence.is_complete) return std::nullopt;
  if (Cause cause = cause_from_reruns(clearest, errors, rerun)) return cause;
  if (Cause cause = cause_from_later_steps(evidence, errors)) return cause;
  const Comparison comparison = clearest.comparison();
  return comparison.rounded ? cause_from_size_of(errors, comparison.type) : std::nullopt;
}

}  // namespace stencils::harness
