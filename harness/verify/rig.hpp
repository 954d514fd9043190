#pragma once

#include <array>
#include <optional>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/verify/trials.hpp"

namespace stencils::harness {

/// What surrounds a trial's data. A diagnosis changes one thing at a time.
struct Conditions {
  std::byte input_guard = kInputGuard;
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
class Rig {
 public:
  explicit Rig(Backend& backend) : backend_(backend) {}

  /// Empty when the variant, or this processor, does not take the trial.
  std::optional<Observation> run(const Trial& trial, const Strategy& strategy, BlockShape block,
                                 const Conditions& conditions = {});

 private:
  bool fence_inputs(const Trial& trial, Buffers& buffers);

  Backend& backend_;
  Buffer arena_;
  Buffer scratch_;
  std::array<Memory, kMaxInputs> fenced_;
  /// The arena before and after a run, in host memory.
  std::vector<std::byte> before_;
  std::vector<std::byte> after_;
};

}  // namespace stencils::harness
