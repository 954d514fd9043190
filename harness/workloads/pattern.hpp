#pragma once

#include <array>
#include <cstdint>

#include "harness/support/names.hpp"

namespace stencils::harness {

/// The inputs of the verifier's battery. docs/verification.md says what each one shows.
enum class Pattern : std::uint8_t {
  small_integers,
  noise,
  impulses,
  ramp,
  saturated,
  two_levels,
  huge,
  tiny,
  special_values,
  nans,
  infinities,
  outliers,
};

template <>
inline constexpr auto kNames<Pattern> = std::array{
    "small integers", "noise",       "impulses",       "a ramp", "saturated values", "two levels",
    "huge values",    "tiny values", "special values", "NaNs",   "infinities",       "outliers"};

}  // namespace stencils::harness
