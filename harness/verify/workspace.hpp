#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/workloads/workload.hpp"

namespace stencils::harness {

/// Where the inputs of the selected problems come from.
struct InputSource {
  std::uint64_t seed = 0;
  /// The pixels of `--input`; empty when inputs are generated.
  std::span<const std::byte> pixels;
};

/// One processor's arrays for a problem at its full size. From one problem to the next it keeps
/// its memory, and its inputs if they are the same.
class Workspace {
 public:
  /// `host` is the workspace whose truth a device's one copies; null for the host's own.
  Workspace(Backend& backend, const InputSource& source, Workspace* host);

  /// Makes the inputs, the truth and poisoned scratch memory ready. Throws `Skip` if they do not
  /// fit.
  void load(const ProblemPointer& problem, std::size_t scratch_bytes);

  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] Buffers buffers(BlockShape block) const;
  /// The inputs, the output and the scratch memory.
  [[nodiscard]] std::vector<std::span<std::byte>> arrays() const;
  [[nodiscard]] Comparison comparison() const;
  /// The same in host memory, with `copy` made to hold the output.
  [[nodiscard]] Comparison comparison_on_host(std::vector<std::byte>& copy) const;
  /// The mean of the first input's absolute values; not finite if one of them is not.
  double mean_magnitude();

  void reverse_inputs();
  /// Refills the guards around the output, which a copy may have overwritten.
  void guard_output();
  [[nodiscard]] bool is_output_guard_intact() const;
  /// If not, the next `load` makes them again.
  bool are_inputs_intact();

 private:
  void reserve(const Problem& problem, std::size_t scratch_bytes, bool for_reference);
  void load_inputs(const Problem& problem);
  void solve(const ProblemPointer& problem);
  void copy_truth(const ProblemPointer& problem);
  [[nodiscard]] bool has_magnitudes(const Problem& problem) const;
  [[nodiscard]] std::byte* input(int index) const;
  [[nodiscard]] std::byte* output() const;
  [[nodiscard]] std::span<std::byte> guarded_inputs() const;

  Backend& backend_;
  InputSource source_;
  Workspace* host_;

  Buffer inputs_;
  Buffer output_;
  Buffer scratch_;
  Buffer truth_;
  std::size_t scratch_bytes_ = 0;

  /// What `inputs_` holds, if `input_count_` is not 0.
  Generator generator_;
  int input_count_ = 0;
  std::uint64_t checksum_ = 0;
  bool reversed_ = false;
  std::optional<double> mean_magnitude_;
  /// The problem whose truth `truth_` holds.
  ProblemPointer solved_;
};

}  // namespace stencils::harness
