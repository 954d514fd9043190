#pragma once

#include <functional>
#include <optional>

#include "harness/cases/outcome.hpp"
#include "harness/worker/station.hpp"

namespace stencils::harness {

/// What the worker is doing, for the parent to know should it crash or hang.
struct Activity {
  /// Whether a variant's code runs, and so the time-out applies.
  bool in_variant = false;
  /// Completes "it crashed ...".
  std::string where;

  template <class Archive>
  void fields(Archive& archive) {
    archive(in_variant, where);
  }
};

using Announce = std::function<void(const Activity&)>;

/// Verifies and times cases, one after another, in the worker process.
class CaseRunner {
 public:
  CaseRunner(const Options& options, const InputSource& source, Announce announce);

  Outcome run(const Case& c);
  /// False when only a new process can run another case.
  [[nodiscard]] bool is_usable() const;

 private:
  Station& station_for(Processor processor);
  Outcome verify_and_time(const Case& c);
  void check_budget(double seconds_a_run, const char* how_known) const;

  const Options& options_;
  InputSource source_;
  Announce announce_;
  Station host_;
  std::optional<Station> device_;
};

}  // namespace stencils::harness
