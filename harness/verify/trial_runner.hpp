#pragma once

#include <array>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/cases/case.hpp"
#include "harness/verify/trials.hpp"

namespace stencils::harness {

/// What surrounds a trial's data. A diagnosis changes one thing at a time.
struct Conditions {
  std::byte input_guard = kInputGuard;
  std::byte shared_memory = kInputGuard;
  bool poisons_output = true;
};

/// What a variant did with a trial.
struct Observation {
  /// Dense.
  std::vector<std::byte> output;
  bool changed_input = false;
  bool wrote_outside = false;
};

/// Runs trials between guards, in one processor's memory.
class TrialRunner {
 public:
  explicit TrialRunner(Backend& backend) : backend_(backend) {}

  /// Throws `variants::Unsupported` when the variant, or this processor, does not take the trial.
  Observation run(const Trial& trial, const Case& c, const Strategy& strategy,
                  const Conditions& conditions = {});

 private:
  const std::byte* fenced_copy(const Trial& trial, std::size_t input);

  Backend& backend_;
  Buffer arena_;
  Buffer scratch_;
  std::array<FencedMemory, kMaxInputs> fenced_;
  /// The arena before and after a run, in host memory.
  std::vector<std::byte> before_;
  std::vector<std::byte> after_;
};

}  // namespace stencils::harness
