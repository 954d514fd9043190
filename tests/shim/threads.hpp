#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

// NOLINTBEGIN: CUDA's own names
struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
};

inline uint3 threadIdx;
inline uint3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;
// NOLINTEND

namespace shim {

/// Runs `kernel` once for each thread of the grid, a block at a time, each thread as a fiber.
void run_grid(dim3 grid, dim3 shape, std::size_t shared_bytes, const std::function<void()>& kernel);

void wait_for_block();

/// What each lane of a warp gave to one collective call. Lanes that have exited are not `present`.
struct WarpValues {
  std::array<std::uint64_t, 32> values = {};
  std::uint32_t present = 0;
};

/// Waits for the rest of the warp. The result holds until the caller's next collective call.
const WarpValues& exchange_in_warp(std::uint64_t value);

int lane();

/// Exactly as large as the launch asked for, and full of NaN at the start of each block.
void* dynamic_shared();

}  // namespace shim
