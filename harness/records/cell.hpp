#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace stencils::harness {

/// One value of a record; `std::monostate` where its column does not apply.
using Cell = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

/// Cells by the names of their columns.
using Cells = std::map<std::string, Cell>;

}  // namespace stencils::harness
