#pragma once

#include <functional>
#include <map>
#include <optional>

#include "harness/cases/outcome.hpp"
#include "harness/verify/subject.hpp"
#include "harness/worker/station.hpp"

namespace stencils::harness {

/// What the worker is doing, for the parent to know should it crash or hang.
struct Activity {
  enum class Kind : std::uint8_t {
    /// The harness's own work, which has no time-out.
    harness,
    /// The variant's code, on problems that it shares with its other cases of the same kind.
    battery,
    variant,
  };

  Kind kind = Kind::harness;
  /// "on its first run"
  std::string where;
  std::vector<std::string> crash_explanation = {};
  /// Empty for the case's own command.
  std::string reproduce = {};

  template <class Archive>
  void fields(Archive& archive) {
    archive(kind, where, crash_explanation, reproduce);
  }
};

using Announce = std::function<void(const Activity&)>;
/// The outcomes of batteries, by `Subject::verdict_key`.
using Verdicts = std::map<std::string, Outcome>;

/// Verifies and times cases, one after another, in the worker process.
class CaseRunner {
 public:
  /// `verdicts` are those that cost an earlier worker its life.
  CaseRunner(const Options& options, const InputSource& source, Verdicts verdicts,
             Announce announce);

  Outcome run(const Case& c);
  /// False when only a new process can run another case.
  [[nodiscard]] bool is_usable() const;

 private:
  Station& station_for(Processor processor);
  Outcome verify_and_time(const Subject& subject);
  Outcome run_battery(const Subject& subject, Station& station);
  Outcome run_full_size(const Subject& subject, Station& station, bool robust);
  void check_budget(double seconds_a_run, const char* how_known) const;

  const Options& options_;
  InputSource source_;
  Verdicts verdicts_;
  Announce announce_;
  Station host_;
  std::optional<Station> device_;
  /// The trials of the latest kind of problem, by tile.
  std::string trials_key_;
  std::map<std::string, Trials> trials_;
};

}  // namespace stencils::harness
