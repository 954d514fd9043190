#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "harness/timing/sampler.hpp"

namespace stencils::harness {

/// What became of a case.
struct Outcome {
  Status status = Status::ok;
  std::string reason;
  /// For a skip whose reason holds the case's own figures: what it shares with others of its kind.
  std::string summary;
  std::optional<double> max_error;
  std::optional<std::size_t> scratch_bytes;
  std::optional<bool> robust;
  Samples samples;
  std::optional<double> copy_microseconds;
  /// The verified result, when `--output` asks for it.
  std::vector<std::byte> output;

  template <class Archive>
  void fields(Archive& archive) {
    archive(status, reason, summary, max_error, scratch_bytes, robust, samples, copy_microseconds,
            output);
  }
};

inline Outcome outcome_of(Status status, std::string reason, std::string summary = "") {
  Outcome outcome;
  outcome.status = status;
  outcome.reason = std::move(reason);
  outcome.summary = std::move(summary);
  return outcome;
}

/// Ends a case as skipped.
class Skip : public variants::Unsupported {
 public:
  Skip(const std::string& reason, const char* summary) : Unsupported(reason), summary_(summary) {}

  [[nodiscard]] const char* summary() const { return summary_; }

 private:
  const char* summary_;
};

}  // namespace stencils::harness
