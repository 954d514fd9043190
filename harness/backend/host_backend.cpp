#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "harness/backend/loops.hpp"
#include "harness/machine/machine.hpp"
#include "library/arithmetic.hpp"

namespace stencils::harness {
namespace {

// Below this many elements, waking the threads takes longer than the loop.
constexpr std::int64_t kParallelFrom = 1 << 16;

// A multiple of every page size, and more than a stray read is likely to jump.
constexpr std::size_t kFenceBytes = std::size_t{4} << 20;

struct HostLoops {
  template <class Body>
  static void enqueue(std::int64_t count, Body body, Stream /*stream*/) {
#pragma omp parallel for firstprivate(body) if (count >= kParallelFrom)
    for (std::int64_t i = 0; i < count; ++i) body(i);
  }

  static void finish() {}

  template <class Sum, class Term>
  static Sum sum(std::int64_t count, Term term) {
    Sum total = {};
#pragma omp parallel firstprivate(term) if (count >= kParallelFrom)
    {
      Sum part = {};
#pragma omp for nowait
      for (std::int64_t i = 0; i < count; ++i) part = part + term(i);
#pragma omp critical
      total = total + part;
    }
    return total;
  }
};

class HostBackend final : public LoopingBackend<HostLoops> {
 public:
  Memory allocate(std::size_t bytes) override {
    void* const start =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, bytes, MADV_HUGEPAGE);
    return {static_cast<std::byte*>(start), [bytes](std::byte* memory) { munmap(memory, bytes); }};
  }

  FencedMemory allocate_fenced(std::size_t least_bytes) override {
    const std::size_t bytes = round_up(least_bytes, kFenceBytes);
    const Memory all = allocate(bytes + 2 * kFenceBytes);
    std::byte* const start = all.get() + kFenceBytes;
    if (mprotect(all.get(), kFenceBytes, PROT_NONE) != 0 ||
        mprotect(start + bytes, kFenceBytes, PROT_NONE) != 0) {
      throw Error("mprotect failed");
    }
    return {{all, start}, bytes};
  }

  std::size_t available_bytes() override { return available_host_bytes(); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void fill(std::span<std::byte> memory, std::byte value) override {
    std::ranges::fill(memory, value);
  }

  void fill_shared_memory(std::byte /*value*/) override {}

  void run(const Launch& launch) override { launch(nullptr); }
  Launch captured(const Launch& launch) override { return launch; }
  bool is_usable() override { return true; }
};

}  // namespace

Backend& host_backend() {
  static HostBackend backend;
  return backend;
}

}  // namespace stencils::harness
