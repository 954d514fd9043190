#pragma once

#include <string>

#include "harness/cases/case.hpp"
#include "harness/cases/outcome.hpp"
#include "harness/verify/errors.hpp"

namespace stencils::harness {

/// A case under verification.
struct Subject {
  const Case& c;
  const Options& options;

  [[nodiscard]] BlockShape block() const { return c.block.value_or(BlockShape()); }
  /// The outputs of one block; a common shape for a variant that does not tell.
  [[nodiscard]] BlockShape tile() const;
  /// Equal for the cases that take the same trials, and for those that share a battery's verdict.
  [[nodiscard]] std::string trials_key() const;
  [[nodiscard]] std::string verdict_key() const;
  /// The command that verifies the variant on a problem of this shape.
  [[nodiscard]] std::string command_for(const Shape& shape) const;

  /// Adds where the errors lie, and their map if `--error-map` asks for one.
  void add_location(const Errors& errors, const std::string& image, Outcome& outcome) const;
};

}  // namespace stencils::harness
