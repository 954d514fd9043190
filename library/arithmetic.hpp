#pragma once

namespace stencils {

/// For a non-negative `value` and a positive `step`.
template <class Integer>
constexpr Integer ceil_div(Integer value, decltype(+value) step) {
  return (value + step - 1) / step;
}

template <class Integer>
constexpr Integer round_up(Integer value, decltype(+value) step) {
  return ceil_div(value, step) * step;
}

}  // namespace stencils
