#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "harness/timing/sampler.hpp"

namespace stencils::harness {

/// A picture of where the wrong elements lie, in dense 8-bit RGB.
struct ErrorMap {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::vector<std::byte> pixels;

  template <class Archive>
  void fields(Archive& archive) {
    archive(width, height, pixels);
  }
};

/// What became of a case.
struct Outcome {
  Status status = Status::ok;
  std::string reason;
  /// For a skip whose reason holds the case's own figures: what it shares with others of its kind.
  std::string summary;
  /// For a fault: what else is known of it, a sentence each.
  std::vector<std::string> explanation;
  /// For a fault: the command that shows it again.
  std::string reproduce;
  std::optional<double> max_error;
  std::optional<std::size_t> scratch_bytes;
  std::optional<bool> robust;
  Samples samples;
  std::optional<double> copy_microseconds;
  /// The verified result, when `--output` asks for it.
  std::vector<std::byte> output;
  ErrorMap error_map;

  template <class Archive>
  void fields(Archive& archive) {
    archive(status, reason, summary, explanation, reproduce, max_error, scratch_bytes, robust,
            samples, copy_microseconds, output, error_map);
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
