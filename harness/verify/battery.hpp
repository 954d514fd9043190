#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/verify/rig.hpp"
#include "harness/verify/subject.hpp"

namespace stencils::harness {

/// Runs a variant's trials, and judges them.
class Examiner {
 public:
  /// Told of each trial before it runs; returns whether there is time for it.
  using Admit = std::function<bool(const Trial&)>;

  struct Result {
    const Trial* trial = nullptr;
    Observation observation;
    Tolerance tolerance;
    Mismatches mismatches;

    [[nodiscard]] bool passed() const {
      return mismatches.count == 0 && !observation.changed_input && !observation.wrote_outside;
    }
    /// Only for reading, though a comparison's output can also be poisoned.
    [[nodiscard]] Comparison comparison() const {
      return trial->specimen->comparison(const_cast<std::byte*>(observation.output.data()),
                                         tolerance);
    }
  };

  Examiner(const Subject& subject, Rig& rig, Admit admit)
      : subject_(subject), rig_(rig), admit_(std::move(admit)) {}

  /// `ok`, with the verdict on robustness; or `wrong` or `failed`, explained.
  Outcome examine(const Trials& trials);

  /// Empty for a trial that the variant does not take.
  std::optional<Result> run(const Trial& trial, const Conditions& conditions = {});

 private:
  bool is_robust(const std::vector<Trial>& trials);

  const Subject& subject_;
  Rig& rig_;
  Admit admit_;
  bool robust_ = true;
  const Trial* current_ = nullptr;
};

/// What an illegal access in this trial says about the variant; empty if nothing.
std::vector<std::string> explain_crash(const Trial& trial);

}  // namespace stencils::harness
