#include "harness/worker/case_runner.hpp"

#include <fmt/core.h>

#include <cmath>

#include "harness/support/stopwatch.hpp"
#include "harness/support/text.hpp"
#include "harness/verify/full_size.hpp"

namespace stencils::harness {
namespace {

Tolerance tolerance_of(const Case& c, const Strategy& strategy, Workspace& workspace) {
  if (!c.problem->error_bound) return {};
  Tolerance tolerance = {strategy.error_bound ? strategy.error_bound->relative
                                              : *c.problem->error_bound};
  if (!c.variant->robust) tolerance.least_magnitude = workspace.mean_magnitude();
  if (!std::isfinite(tolerance.least_magnitude)) {
    throw variants::Unsupported("it is not robust, and the input holds a NaN or an infinity");
  }
  return tolerance;
}

/// Records the verdict, and returns whether it is favourable.
bool accept(const Verdict& verdict, const std::string& when, Outcome& outcome) {
  outcome.max_error = std::max(outcome.max_error.value_or(0), verdict.max_error);
  if (!verdict.fault) return true;
  outcome.status = Status::wrong;
  outcome.reason = when + *verdict.fault;
  outcome.samples = {};
  outcome.copy_microseconds.reset();
  outcome.output.clear();
  return false;
}

}  // namespace

CaseRunner::CaseRunner(const Options& options, const InputSource& source, Announce announce)
    : options_(options),
      source_(source),
      announce_(std::move(announce)),
      host_(options, source, nullptr) {}

Outcome CaseRunner::run(const Case& c) {
  try {
    return verify_and_time(c);
  } catch (const Skip& skip) {
    return outcome_of(Status::skipped, skip.what(), skip.summary());
  } catch (const variants::Unsupported& limit) {
    return outcome_of(Status::skipped, limit.what());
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

Outcome CaseRunner::verify_and_time(const Case& c) {
  Station& station = station_for(c.variant->processor);
  Workspace& workspace = station.workspace();
  const Strategy strategy = c.strategy();
  announce_({true, "on a small problem"});
  if (strategy.work)
    check_budget(*strategy.work * station.seconds_per_work(c), "is predicted to take");

  Outcome outcome;
  outcome.scratch_bytes = strategy.scratch_bytes();
  outcome.robust = c.variant->robust || !c.problem->error_bound;
  announce_({false, "while the reference was computed"});
  workspace.load(c.problem, *outcome.scratch_bytes);
  const Tolerance tolerance = tolerance_of(c, strategy, workspace);

  announce_({true, "on its first run"});
  const Launch launch = strategy.prepare(workspace.buffers(c.block.value_or(BlockShape())));
  const Stopwatch first_check;
  if (!accept(check_output(workspace, launch, tolerance), "", outcome)) return outcome;
  if (options_.output) {
    outcome.output.resize(c.problem->extent.bytes());
    station.backend().copy(outcome.output.data(), workspace.comparison().output,
                           outcome.output.size());
  }

  if (!options_.verify_only) {
    announce_({true, "while it was timed"});
    // The first run may have loaded code, so it takes a second one to show that a variant is slow.
    if (!options_.output &&
        first_check.seconds() * kFewestRuns > options_.sampling.budget_seconds) {
      const Stopwatch pilot;
      station.backend().run(launch);
      check_budget(pilot.seconds(), "takes");
    }
    outcome.copy_microseconds = station.copy_microseconds(c);
    outcome.samples = take_samples(station.timer(), {launch, c.cache, workspace.arrays()},
                                   c.variant->processor, options_.sampling);
  }
  announce_({true, "on its last run"});
  accept(check_fresh_output(workspace, launch, tolerance), "run again on fresh input, ", outcome);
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
