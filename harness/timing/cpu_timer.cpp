#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstring>

#include "harness/support/stopwatch.hpp"
#include "harness/timing/timer.hpp"

namespace stencils::harness {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kCopyChunk = std::size_t{1} << 18;

/// Removes a line from all caches. Reading twice the last level instead would take longer than
/// most cases on a server, whose cache has hundreds of megabytes.
void evict(const std::byte& line) {
#if defined(__x86_64__)
  static const bool has_unordered_flush = [] {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_CLFLUSHOPT) != 0;
  }();
  if (has_unordered_flush) {
    asm volatile("clflushopt %0" : : "m"(line) : "memory");
  } else {
    asm volatile("clflush %0" : : "m"(line) : "memory");
  }
#else  // 64-bit Arm, CUDA's only other host
  asm volatile("dc civac, %0" : : "r"(&line) : "memory");
#endif
}

void evict(std::span<const std::byte> memory) {
#pragma omp parallel
  {
#pragma omp for nowait
    for (std::size_t i = 0; i < memory.size(); i += kCacheLine) evict(memory[i]);
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
}

class CpuTimer final : public Timer {
 public:
  double sample(const Timed& timed) override {
    if (timed.cache == Cache::cold) {
      for (const std::span<const std::byte> memory : timed.memory) evict(memory);
    }
    const Stopwatch stopwatch;
    timed.launch(nullptr);
    return stopwatch.microseconds();
  }

  std::string take_disturbance() override { return ""; }

  std::vector<Launch> copies(std::byte* to, const std::byte* from, std::size_t bytes) override {
    return {
        [=](Stream) { std::memcpy(to, from, bytes); },
        [=](Stream) {
#pragma omp parallel for
          for (std::size_t i = 0; i < bytes; i += kCopyChunk) {
            std::memcpy(to + i, from + i, std::min(kCopyChunk, bytes - i));
          }
        },
    };
  }
};

}  // namespace

std::unique_ptr<Timer> make_cpu_timer() {
  return std::make_unique<CpuTimer>();
}

}  // namespace stencils::harness
