#pragma once

#include <cuda_runtime.h>

#include <algorithm>

#include "library/device/block.cuh"

namespace stencils {

/// Consecutive numbers, such as the rows that need no border, with a test in one comparison.
struct Interval {
  int first = 0;
  int count = 0;

  [[nodiscard]] constexpr int end() const { return first + count; }
  [[nodiscard]] constexpr bool holds(int number) const {
    return static_cast<unsigned>(number - first) < static_cast<unsigned>(count);
  }
};

/// Empty unless the `end` lies after the `first`.
constexpr Interval from_to(int first, int end) {
  return {first, std::max(end - first, 0)};
}

__device__ __forceinline__ Interval uniform(const Interval& interval) {
  return {uniform(interval.first), uniform(interval.count)};
}

}  // namespace stencils
