#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/backend/comparison.hpp"
#include "harness/cases/outcome.hpp"
#include "harness/workloads/workload.hpp"

namespace stencils::harness {

inline constexpr const char* kUnwritten = "it leaves pixels unwritten";

/// The wrong elements of an output in host memory.
class Errors {
 public:
  /// Ordered so that the greater one wins where elements share a pixel.
  enum class Mark : std::uint8_t { right, unwritten, wrong };

  Errors(const Problem& problem, const Comparison& comparison);

  [[nodiscard]] std::int64_t count() const { return found_.count; }
  [[nodiscard]] bool are_mostly_unwritten() const { return 2 * unwritten_ > found_.count; }
  [[nodiscard]] double max_error() const { return found_.max_error; }
  /// The count, the first position, and the value there beside the right one.
  [[nodiscard]] const std::string& text() const { return text_; }

  /// Completes "the errors lie ...". There must be some.
  [[nodiscard]] std::string location(BlockShape tile) const;
  [[nodiscard]] ErrorMap draw() const;

 private:
  std::int64_t width_;
  std::int64_t height_;
  std::optional<Radius> reach_;
  std::vector<Mark> marks_;
  Mismatches found_;
  std::int64_t unwritten_ = 0;
  std::string text_;
};

}  // namespace stencils::harness
