#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

#include "stencils/problem.hpp"
#include "tests/kernels/box_mean_support.hpp"

namespace stencils::test {

/// Seeded draws that are the same with every standard library.
class RandomProblems {
 public:
  explicit RandomProblems(unsigned seed) : engine(seed) {}

  std::mt19937 engine;

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(engine() % (high - low + 1));
  }

  bool one_in(int n) { return between(1, n) == 1; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

  Border border() { return static_cast<Border>(between(0, 5)); }
  Rounding rounding() { return pick({Rounding::truncate, Rounding::nearest}); }
  ElementType type() { return pick({ElementType::u8, ElementType::u16, ElementType::f32}); }

  /// Often 1, and often within one of a multiple of 16, where blocks and vectors end.
  std::int64_t length(std::int64_t largest) {
    if (one_in(8)) return between(1, 3);
    if (one_in(2)) return 16 * between(1, largest / 16) + between(-1, 1);
    return between(1, largest);
  }

  /// Half the time dense, as an allocator leaves it.
  Placements placements() {
    if (one_in(2)) return {};
    return {{between(0, 3), between(0, 5)}, {between(0, 3), between(0, 5)}};
  }
};

}  // namespace stencils::test
