#include "harness/worker/supervisor.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "harness/worker/case_runner.hpp"
#include "harness/worker/child_process.hpp"
#include "harness/worker/wire.hpp"

namespace stencils::harness {
namespace {

struct Message {
  enum class Kind : std::uint8_t { activity, outcome, last_outcome };

  Kind kind = Kind::activity;
  Activity activity;
  Outcome outcome;

  template <class Archive>
  void fields(Archive& archive) {
    archive(kind, activity, outcome);
  }
};

void work(std::span<const Case> cases, const Options& options, const InputSource& source,
          const ChildProcess::Send& send) {
  CaseRunner runner(options, source, [&](const Activity& activity) {
    send(encode(Message{Message::Kind::activity, activity, {}}));
  });
  for (const Case& c : cases) {
    Outcome outcome = c.refusal ? outcome_of(Status::skipped, *c.refusal) : runner.run(c);
    const bool is_last = !runner.is_usable();
    send(encode(Message{
        is_last ? Message::Kind::last_outcome : Message::Kind::outcome, {}, std::move(outcome)}));
    if (is_last) return;
  }
}

/// Overwrites the progress line, on a terminal only.
void show_progress(const std::string& text) {
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  // Wrapping is off meanwhile, or a line longer than the window would not be erased.
  if (is_terminal) std::fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", text.c_str());
}

double deadline_seconds(const Options& options) {
  const Sampling& sampling = options.sampling;
  // The variant and two copies are sampled.
  const double asked_for = 3 * (sampling.min_seconds + sampling.warmup_seconds);
  const double runs = 1 + sampling.fixed_samples.value_or(0) / static_cast<double>(kFewestRuns);
  return options.timeout_seconds +
         sampling.repetitions * (runs * sampling.budget_seconds + asked_for);
}

/// Starts one worker on the cases that are left, and adds the outcomes of as many as it gets to.
void supervise(const std::vector<Case>& cases, const Options& options, const InputSource& source,
               std::vector<Outcome>& outcomes) {
  ChildProcess worker([&](const ChildProcess::Send& send) {
    work(std::span(cases).subspan(outcomes.size()), options, source, send);
  });
  const double deadline = deadline_seconds(options);
  const Activity idle = {false, "before its first run"};
  for (Activity activity = idle; outcomes.size() < cases.size();) {
    show_progress(
        fmt::format("[{}/{}] {}", outcomes.size() + 1, cases.size(), cases[outcomes.size()].name));
    const auto bytes = worker.receive(activity.in_variant ? std::optional(deadline) : std::nullopt);
    if (!bytes) {
      if (interrupt_signal() != 0) return;
      const std::string overran = fmt::format("timed out after {:g} s (see --timeout)", deadline);
      outcomes.push_back(
          outcome_of(Status::failed,
                     fmt::format("{}, it {}", activity.where, worker.ending().value_or(overran))));
      return;
    }
    auto message = decode<Message>(*bytes);
    if (message.kind == Message::Kind::activity) {
      activity = message.activity;
      continue;
    }
    outcomes.push_back(std::move(message.outcome));
    if (message.kind == Message::Kind::last_outcome) return;
    activity = idle;
  }
}

}  // namespace

std::vector<Outcome> run_cases(const std::vector<Case>& cases, const Options& options,
                               const InputSource& source) {
  std::vector<Outcome> outcomes;
  while (outcomes.size() < cases.size() && interrupt_signal() == 0) {
    supervise(cases, options, source, outcomes);
  }
  show_progress("");
  return outcomes;
}

}  // namespace stencils::harness
