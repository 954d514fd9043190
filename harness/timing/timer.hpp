#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/support/names.hpp"

namespace stencils::harness {

/// The call to time, and the state of the caches that it should find.
struct Timed {
  /// The very object that was verified: a copy would have a state of its own.
  const Launch& launch;
  Cache cache = Cache::cold;
  /// All the memory that it works on.
  std::vector<std::span<std::byte>> memory;
};

class Timer {
 public:
  virtual ~Timer() = default;

  /// Runs the call once and returns its time in microseconds.
  virtual double sample(const Timed& timed) = 0;
  /// Why the samples since the last call of this function are suspect; empty if they are not.
  virtual std::string take_disturbance() = 0;
  /// Good ways to copy between aligned arrays. The fastest is the yardstick.
  virtual std::vector<Launch> copies(std::byte* to, const std::byte* from, std::size_t bytes) = 0;
};

std::unique_ptr<Timer> make_cpu_timer();
/// For the current device.
std::unique_ptr<Timer> make_gpu_timer();

}  // namespace stencils::harness
