#include "harness/verify/battery.hpp"

#include <algorithm>

#include "harness/own_kernel/registration.hpp"
#include "harness/verify/diagnosis.hpp"
#include "harness/verify/patterns.hpp"
#include "harness/verify/tolerance.hpp"

namespace stencils::harness {
namespace {

// Only a value that has leaked out of its windows is this far off. A smaller error is a matter of
// accuracy, and must not earn a variant the looser bound of those that are not robust.
constexpr Tolerance kLeak = {1.0 / 16};

}  // namespace

std::vector<std::string> explain_crash(const Trial& trial) {
  if (!trial.is_fenced()) return {};
  return {"likely cause: it reads outside the image, though it does not use what it finds there"};
}

std::optional<Examiner::Result> Examiner::run(const Trial& trial, const Conditions& conditions) {
  const Specimen& specimen = *trial.specimen;
  const std::string& variant = subject_.c.variant->name;
  Strategy strategy = trial.problem().strategy(variant);
  if (trial.layout == Layout::staggered)
    strategy.prepare = staggered_prepare(variant, trial.problem());
  if (strategy.refusal || !strategy.prepare) return std::nullopt;
  // Another's library may know that it can read on to the end of an allocation.
  if (trial.is_fenced() && subject_.c.variant->peer) return std::nullopt;
  if (!admit_(trial)) return std::nullopt;
  current_ = &trial;
  std::optional<Observation> observation = rig_.run(trial, strategy, subject_.block(), conditions);
  if (!observation) return std::nullopt;
  Result result = {&trial, std::move(*observation), kLeak, {}};
  if (specimen.pattern < Pattern::nans) {
    result.tolerance = tolerance_for(trial.problem(), strategy, robust_,
                                     has_exact_sums(specimen.pattern), specimen.mean_magnitude);
  }
  result.mismatches = host_backend().compare(result.comparison());
  return result;
}

bool Examiner::is_robust(const std::vector<Trial>& trials) {
  if (trials.empty()) return true;
  return subject_.c.variant->robust && std::ranges::all_of(trials, [&](const Trial& trial) {
           const auto result = run(trial);
           return !result || result->mismatches.count == 0;
         });
}

Outcome Examiner::examine(const Trials& trials) {
  Evidence evidence;
  try {
    robust_ = is_robust(trials.robustness);
    for (const Trial& trial : trials.correctness) {
      // Once it is known to be wrong, the other trials only help to say how. A crash would not.
      if (trial.is_fenced() && !evidence.failures.empty()) break;
      std::optional<Result> result = run(trial);
      if (!result) continue;
      if (result->passed()) {
        evidence.passes.push_back(&trial);
      } else {
        evidence.failures.push_back(std::move(*result));
      }
    }
  } catch (const std::exception& error) {
    if (current_ == nullptr) throw;
    if (evidence.failures.empty()) {
      Outcome outcome = outcome_of(Status::failed, "on " + current_->text() + ": " + error.what());
      outcome.explanation = explain_crash(*current_);
      outcome.reproduce = subject_.command_for(current_->problem().shape) + " --verify-only";
      return outcome;
    }
    evidence.is_complete = false;
  }
  if (!evidence.failures.empty()) return diagnose(subject_, evidence, *this);
  Outcome outcome;
  outcome.robust = robust_;
  return outcome;
}

}  // namespace stencils::harness
