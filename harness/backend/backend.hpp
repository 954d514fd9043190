#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "harness/arrays/comparison.hpp"
#include "harness/arrays/extent.hpp"
#include "harness/arrays/generator.hpp"
#include "harness/arrays/renewal.hpp"
#include "harness/support/names.hpp"

namespace stencils::harness {

/// What `cudaMalloc` promises, and so what kernels count on.
inline constexpr std::size_t kAlignment = 256;

/// Fills what a variant must not read. All ones are a NaN, or the largest integer.
inline constexpr std::byte kInputGuard{0xff};
/// Fills what it must not write: not the same, or a copy from one guard to the other would not
/// show.
inline constexpr std::byte kOutputGuard{0xa5};

using Memory = std::shared_ptr<std::byte>;

/// Memory with nothing mapped before or after it.
struct FencedMemory {
  Memory start;
  std::size_t bytes = 0;
};

/// A processor with its memory. Every call but `enqueue` returns when its work is done.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Uninitialised, and aligned to `kAlignment`. Throws `std::bad_alloc`.
  virtual Memory allocate(std::size_t bytes) = 0;
  /// Throws `Error` with the cause: not every device or virtual machine allows it.
  virtual FencedMemory allocate_fenced(std::size_t least_bytes) = 0;
  virtual std::size_t available_bytes() = 0;
  /// Either side may also be host memory.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(std::span<std::byte> memory, std::byte value) = 0;
  /// What the next kernel finds in shared memory, which is otherwise whatever the last one left.
  virtual void fill_shared_memory(std::byte value) = 0;

  virtual void generate(void* array, std::int64_t elements, const Generator& generator) = 0;
  virtual void apply(Symmetry symmetry, void* array, const Extent& extent) = 0;
  /// For aligned memory whose size is a multiple of 8.
  virtual std::uint64_t checksum(std::span<const std::byte> memory) = 0;
  virtual void poison(const Comparison& comparison) = 0;
  virtual Mismatches compare(const Comparison& comparison) = 0;
  virtual void enqueue(const Renewal& renewal, Stream stream) = 0;

  virtual void run(const Launch& launch) = 0;
  /// The same work in one submission, as a CUDA graph; or `launch` itself, if it cannot be
  /// captured.
  virtual Launch captured(const Launch& launch) = 0;
  /// False after an error that no later call survives, such as an illegal access.
  virtual bool is_usable() = 0;
};

Backend& host_backend();
/// Makes `device` the current one.
Backend& device_backend(int device);

/// Memory that only grows, since allocating gigabytes takes longer than most cases.
class Buffer {
 public:
  /// Growing loses the contents.
  void reserve(Backend& backend, std::size_t bytes) {
    if (bytes <= capacity_) return;
    *this = {};
    memory_ = backend.allocate(bytes);
    capacity_ = bytes;
  }

  [[nodiscard]] std::byte* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  Memory memory_;
  std::size_t capacity_ = 0;
};

}  // namespace stencils::harness
