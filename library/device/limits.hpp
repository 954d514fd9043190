#pragma once

#include <algorithm>

#include "library/arithmetic.hpp"

namespace stencils {

/// What a GPU can hold at once. Shared memory is in bytes.
struct DeviceLimits {
  int multiprocessors;
  int threads_per_multiprocessor;
  int shared_per_multiprocessor;
  int shared_per_block;

  bool operator==(const DeviceLimits&) const = default;

  /// What the driver adds to each block's shared memory.
  static constexpr int kReservedShared = 1024;
  /// It is handed out in multiples of this.
  static constexpr int kSharedUnit = 128;

  /// How many blocks a multiprocessor holds, if its registers suffice for `most_threads`.
  [[nodiscard]] constexpr int resident_blocks(int threads, int shared, int most_threads) const {
    if (shared > shared_per_block) return 0;
    return std::max(
        std::min(std::min(most_threads, threads_per_multiprocessor) / threads,
                 shared_per_multiprocessor / round_up(shared + kReservedShared, kSharedUnit)),
        1);
  }
};

DeviceLimits current_limits();

/// Whether the kernels were compiled to use the current device's tensor cores on bytes.
bool has_tensor_cores();

}  // namespace stencils
