#include "harness/worker/supervisor.hpp"

#include <fmt/format.h>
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
          const Verdicts& verdicts, const ChildProcess::Send& send) {
  CaseRunner runner(options, source, verdicts, [&](const Activity& activity) {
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

class Supervisor {
 public:
  Supervisor(const std::vector<Case>& cases, const Options& options, const InputSource& source)
      : cases_(cases), options_(options), source_(source) {}

  std::vector<Outcome> run() {
    while (outcomes_.size() < cases_.size() && interrupt_signal() == 0) run_one_worker();
    show_progress("");
    return std::move(outcomes_);
  }

 private:
  /// Adds the outcomes of as many of the cases that are left as one worker gets to.
  void run_one_worker() {
    ChildProcess worker([&](const ChildProcess::Send& send) {
      work(std::span(cases_).subspan(outcomes_.size()), options_, source_, verdicts_, send);
    });
    while (outcomes_.size() < cases_.size()) {
      show_progress(fmt::format("[{}/{}] {}", outcomes_.size() + 1, cases_.size(),
                                cases_[outcomes_.size()].name));
      if (!follow_case(worker)) return;
    }
  }

  /// Waits for the next outcome, and returns whether the worker goes on.
  bool follow_case(ChildProcess& worker) {
    const double deadline = deadline_seconds(options_);
    Activity activity = {Activity::Kind::harness, "before its first run"};
    while (const auto bytes = worker.receive(
               activity.kind == Activity::Kind::harness ? std::nullopt : std::optional(deadline))) {
      auto message = decode<Message>(*bytes);
      if (message.kind != Message::Kind::activity) {
        const bool goes_on = message.kind == Message::Kind::outcome;
        add(std::move(message.outcome), !goes_on && activity.kind == Activity::Kind::battery);
        return goes_on;
      }
      activity = std::move(message.activity);
    }
    if (interrupt_signal() != 0) return false;
    const std::string overran = fmt::format("timed out after {:g} s (see --timeout)", deadline);
    Outcome outcome =
        outcome_of(Status::failed, activity.where + ": it " + worker.ending().value_or(overran));
    if (worker.ending()) outcome.explanation = activity.crash_explanation;
    outcome.reproduce = activity.reproduce;
    add(std::move(outcome), activity.kind == Activity::Kind::battery);
    return false;
  }

  /// A verdict is kept so that the variant's other sizes do not each cost a worker or a time-out.
  void add(Outcome outcome, bool is_verdict) {
    const Subject subject = {cases_[outcomes_.size()], options_};
    const bool is_fault = outcome.status == Status::wrong || outcome.status == Status::failed;
    if (is_fault && outcome.reproduce.empty()) {
      outcome.reproduce = subject.command_for(subject.c.problem->shape);
    }
    if (is_fault && is_verdict) verdicts_[subject.verdict_key()] = outcome;
    // Only the first map is written.
    if (has_map_) outcome.error_map = {};
    has_map_ = has_map_ || !outcome.error_map.pixels.empty();
    outcomes_.push_back(std::move(outcome));
  }

  const std::vector<Case>& cases_;
  const Options& options_;
  const InputSource& source_;
  std::vector<Outcome> outcomes_;
  Verdicts verdicts_;
  bool has_map_ = false;
};

}  // namespace

std::vector<Outcome> run_cases(const std::vector<Case>& cases, const Options& options,
                               const InputSource& source) {
  return Supervisor(cases, options, source).run();
}

}  // namespace stencils::harness
