#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/options/options.hpp"
#include "harness/support/text.hpp"
#include "stencils/error.hpp"

// Each parser reads one value of a flag, and throws `InvalidArgument` with what is wrong with it.
namespace stencils::harness {

std::int64_t parse_integer(const std::string& text, std::int64_t least, std::int64_t most);
std::uint64_t parse_seed(const std::string& text);
/// A number of seconds from 0, with or without a final `s`.
double parse_seconds(const std::string& text);
bool parse_boolean(const std::string& text);
/// `N` for NxN, or any number of dimensions joined by `x`.
Shape parse_size(const std::string& text);
/// `R`, `XxY` or the range `A..B`.
std::vector<Radius> parse_radii(const std::string& text);
/// `X`, `XxY` or `XxYxZ`.
BlockShape parse_block(const std::string& text);

/// `NAME=VALUE`, or `NAME` for the value 1.
std::pair<std::string, std::string> parse_define(const std::string& text);

template <class Enum>
Enum parse_name(const std::string& text) {
  const std::vector<std::string> names(kNames<Enum>.begin(), kNames<Enum>.end());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == text) return static_cast<Enum>(i);
  }
  throw InvalidArgument("'" + text + "' is not one of " + join(names, ", "));
}

}  // namespace stencils::harness
