#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "harness/cases/case.hpp"
#include "harness/timing/timer.hpp"
#include "harness/verify/rig.hpp"
#include "harness/verify/workspace.hpp"

namespace stencils::harness {

/// One processor with all that its cases share.
class Station {
 public:
  /// `host` is the CPU's station; null to make that one.
  Station(const Options& options, const InputSource& source, Station* host);

  [[nodiscard]] Backend& backend() const { return workspace_.backend(); }
  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] Rig& rig() { return rig_; }
  [[nodiscard]] Timer& timer() const { return *timer_; }

  /// The time of the best copy that moves as many bytes as the case, whose problem is loaded.
  double copy_microseconds(const Case& c);

  /// How long the case's variant takes on a problem of its kind; 0 where that cannot be told.
  double predict_seconds(const Case& c, const Problem& problem);

 private:
  double seconds_per_work(const Case& c, const Problem& probe);
  double measure(const Case& c, const Problem& problem);

  Sampling sampling_;
  Workspace workspace_;
  Rig rig_;
  std::unique_ptr<Timer> timer_;
  std::map<std::pair<std::size_t, Cache>, double> copy_times_;
  std::map<std::string, double> rates_;
};

}  // namespace stencils::harness
