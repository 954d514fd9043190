#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/cases/scope.hpp"
#include "harness/records/record.hpp"

namespace stencils::harness {

inline constexpr std::size_t kTableWidth = 100;

/// The variant's name, with the block shape where that is not its default.
std::string variant_label(const Case& c);

/// What follows the table: skips by reason, disturbances, what went wrong, and the counts.
std::string summary_of(const Run& run);

/// The answer to `--list`.
std::string list_of_variants(const std::vector<Scope>& scopes);

}  // namespace stencils::harness
