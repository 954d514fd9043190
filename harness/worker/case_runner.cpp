#include "harness/worker/case_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "harness/support/stopwatch.hpp"
#include "harness/support/text.hpp"
#include "harness/verify/battery.hpp"
#include "harness/verify/full_size.hpp"
#include "harness/verify/tolerance.hpp"

namespace stencils::harness {
namespace {

using Kind = Activity::Kind;

// The share of the budget beyond which one trial of the quick battery is left out.
constexpr double kQuickTrialShare = 0.05;

Tolerance full_size_tolerance(const Case& c, bool robust, Workspace& workspace) {
  const double magnitude = robust ? 0 : workspace.mean_magnitude();
  if (!std::isfinite(magnitude)) {
    throw variants::Unsupported("it is not robust, and the input holds a NaN or an infinity");
  }
  return tolerance_for(*c.problem, c.strategy(), robust, false, magnitude);
}

}  // namespace

CaseRunner::CaseRunner(const Options& options, const InputSource& source, Verdicts verdicts,
                       Announce announce)
    : options_(options),
      source_(source),
      verdicts_(std::move(verdicts)),
      announce_(std::move(announce)),
      host_(options, source, nullptr) {}

Outcome CaseRunner::run(const Case& c) {
  try {
    return verify_and_time({c, options_});
  } catch (const Skip& skip) {
    return outcome_of(Status::skipped, skip.what(), skip.summary());
  } catch (const variants::Unsupported& limit) {
    return outcome_of(Status::skipped, limit.what());
  } catch (const std::bad_alloc&) {
    return outcome_of(Status::skipped, "the memory ran out");
  } catch (const std::exception& error) {
    return outcome_of(Status::failed, error.what());
  }
}

bool CaseRunner::is_usable() const {
  return !device_ || device_->backend().is_usable();
}

Station& CaseRunner::station_for(Processor processor) {
  if (processor == Processor::cpu) return host_;
  if (!device_) device_.emplace(options_, source_, &host_);
  return *device_;
}

Outcome CaseRunner::verify_and_time(const Subject& subject) {
  const std::string key = subject.verdict_key();
  if (verdicts_.contains(key) && verdicts_[key].status != Status::ok) return verdicts_[key];
  Station& station = station_for(subject.c.variant->processor);
  announce_({Kind::battery, "on a first, small problem"});
  check_budget(station.predict_seconds(subject.c, *subject.c.problem), "is predicted to take");

  if (!verdicts_.contains(key)) verdicts_[key] = run_battery(subject, station);
  const Outcome& verdict = verdicts_[key];
  if (verdict.status != Status::ok) return verdict;
  return run_full_size(subject, station, verdict.robust.value_or(true));
}

Outcome CaseRunner::run_battery(const Subject& subject, Station& station) {
  announce_({Kind::harness, "while its trials were made"});
  if (trials_key_ != subject.trials_key()) trials_.clear();
  trials_key_ = subject.trials_key();
  const std::string tile = block_text(subject.tile());
  if (!trials_.contains(tile)) {
    trials_[tile] =
        make_trials(*subject.c.problem, subject.tile(), options_.verify_only, options_.seed);
  }
  // A small budget shortens the timing, never the battery.
  const double budget = std::max(options_.sampling.budget_seconds, Sampling().budget_seconds);
  const double limit = budget * (options_.verify_only ? 1 : kQuickTrialShare);
  Examiner examiner(subject, station.rig(), [&](const Trial& trial) {
    announce_({Kind::battery, "on " + trial.text(), explain_crash(trial),
               subject.command_for(trial.problem().shape) + " --verify-only"});
    return station.predict_seconds(subject.c, trial.problem()) <= limit;
  });
  return examiner.examine(trials_[tile]);
}

Outcome CaseRunner::run_full_size(const Subject& subject, Station& station, bool robust) {
  const Case& c = subject.c;
  const Strategy strategy = c.strategy();
  const std::size_t scratch_bytes = strategy.scratch_bytes();
  Workspace& workspace = station.workspace();
  announce_({Kind::harness, "while the reference was computed"});
  workspace.load(c.problem, scratch_bytes);
  const Tolerance tolerance = full_size_tolerance(c, robust, workspace);

  announce_({Kind::variant, "on its first run"});
  const Launch launch = strategy.prepare(workspace.buffers(subject.block()));
  const FullSizeCheck check = {subject, workspace, launch, tolerance};
  const Stopwatch first_check;
  Outcome outcome = check.first();
  if (outcome.status != Status::ok) return outcome;
  if (options_.output) static_cast<void>(workspace.comparison_on_host(outcome.output));

  if (!options_.verify_only) {
    announce_({Kind::variant, "while it was timed"});
    // The first run may have loaded code, so it takes a second one to show that a variant is slow.
    const double budget = options_.sampling.budget_seconds;
    if (!options_.output && first_check.seconds() * kFewestRuns > budget) {
      const Stopwatch pilot;
      station.backend().run(launch);
      check_budget(pilot.seconds(), "takes");
    }
    outcome.copy_microseconds = station.copy_microseconds(c);
    outcome.samples = take_samples(station.timer(), {launch, c.cache, workspace.arrays()},
                                   c.variant->processor, options_.sampling);
  }
  announce_({Kind::variant, "on its last run"});
  Outcome again = check.fresh();
  if (again.status != Status::ok) return again;
  outcome.max_error = std::max(outcome.max_error, again.max_error);
  outcome.scratch_bytes = scratch_bytes;
  outcome.robust = robust;
  return outcome;
}

void CaseRunner::check_budget(double seconds_a_run, const char* how_known) const {
  const double needed = seconds_a_run * kFewestRuns;
  if (needed <= options_.sampling.budget_seconds) return;
  // A quarter to spare, so that the advice holds when the next estimate comes out a little higher.
  throw Skip(fmt::format("one run {} {}, too long for the budget of {:g} s; --budget {:.0f} lifts "
                         "the limit",
                         how_known, duration_text(seconds_a_run * 1e6),
                         options_.sampling.budget_seconds, std::ceil(needed * 1.25)),
             "too slow for --budget");
}

}  // namespace stencils::harness
