#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "harness/backend/backend.hpp"
#include "harness/machine/machine.hpp"

namespace stencils::harness {
namespace {

// Below this many elements, waking the threads takes longer than the loop.
constexpr std::int64_t kParallelFrom = 1 << 16;

template <class Body>
void for_each_index(std::int64_t count, Body body) {
#pragma omp parallel for if (count >= kParallelFrom)
  for (std::int64_t i = 0; i < count; ++i) body(i);
}

template <class Sum, class Term>
Sum sum_over_indices(std::int64_t count, Term term) {
  Sum total = {};
#pragma omp parallel if (count >= kParallelFrom)
  {
    Sum part = {};
#pragma omp for nowait
    for (std::int64_t i = 0; i < count; ++i) part = part + term(i);
#pragma omp critical
    total = total + part;
  }
  return total;
}

class HostBackend final : public Backend {
 public:
  Memory allocate(std::size_t bytes) override {
    void* const start =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, bytes, MADV_HUGEPAGE);
    return {static_cast<std::byte*>(start), [bytes](std::byte* memory) { munmap(memory, bytes); }};
  }

  Memory allocate_fenced() override {
    Memory all = allocate(3 * kFencedBytes);
    if (mprotect(all.get(), kFencedBytes, PROT_NONE) != 0 ||
        mprotect(all.get() + 2 * kFencedBytes, kFencedBytes, PROT_NONE) != 0) {
      return nullptr;
    }
    return {all, all.get() + kFencedBytes};
  }

  std::size_t available_bytes() override { return available_host_bytes(); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void fill(std::span<std::byte> memory, std::byte value) override {
    std::ranges::fill(memory, value);
  }

  void generate(void* array, const Generator& generator) override {
    with_element_type(generator.extent.type, [&]<class T>(T) {
      for_each_index(generator.extent.elements(),
                     [=](std::int64_t i) { static_cast<T*>(array)[i] = generator.at<T>(i); });
    });
  }

  void reverse(void* array, const Extent& extent) override {
    with_element_type(extent.type, [&]<class T>(T) {
      T* const first = static_cast<T*>(array);
      T* const last = first + extent.elements() - 1;
      for_each_index(extent.elements() / 2, [=](std::int64_t i) { std::swap(first[i], last[-i]); });
    });
  }

  std::uint64_t checksum(std::span<const std::byte> memory) override {
    return sum_over_indices<std::uint64_t>(std::ssize(memory) / 8, [=](std::int64_t i) {
      std::uint64_t word = 0;
      std::memcpy(&word, &memory[i * 8], sizeof(word));
      return checksum_term(word, i);
    });
  }

  void poison(const Comparison& comparison) override {
    with_judge(comparison, [&](auto judge) {
      for_each_index(comparison.extent.elements(),
                     [=](std::int64_t i) { judge.got(i) = judge.poison(i); });
    });
  }

  Mismatches compare(const Comparison& comparison) override {
    return with_judge(comparison, [&](auto judge) {
      return sum_over_indices<Mismatches>(comparison.extent.elements(), judge);
    });
  }

  void run(const Launch& launch) override { launch(nullptr); }
  bool is_usable() override { return true; }
};

}  // namespace

Backend& host_backend() {
  static HostBackend backend;
  return backend;
}

}  // namespace stencils::harness
