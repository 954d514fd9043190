// A predicted time is a sum of terms, whose weights are fitted to Hopper's cold times on random
// problems.
#pragma once

#include <array>
#include <cmath>
#include <initializer_list>

namespace stencils {

struct Term {
  double amount;
  /// For `u8`, `u16`, halves and `f32`.
  std::array<double, 4> weights;
};

constexpr double sum_of(int element_bytes, bool is_float, std::initializer_list<Term> terms) {
  const int type = is_float ? 1 + element_bytes / 2 : element_bytes - 1;
  double total = 0;
  for (const Term& term : terms) total += term.amount * term.weights.at(type);
  return total;
}

/// Of several `times` that mostly hide each other: a little more than the greatest.
inline double overlapped(std::initializer_list<double> times) {
  double total = 0;
  for (const double time : times) total += time * time * time * time;
  return std::sqrt(std::sqrt(total));
}

}  // namespace stencils
