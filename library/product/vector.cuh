#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "library/product/factors.hpp"

namespace stencils {

inline constexpr int kVectorLanes = 4;

/// The most that one thread can load or store with one instruction.
template <class T>
struct alignas(16) Vector {
  T lane[kVectorLanes];
};

/// An array as items of work: its vectors, then the loose elements before and after them.
struct Split {
  int head;
  int tail;
  std::int64_t vectors;

  [[nodiscard]] constexpr std::int64_t items() const { return vectors + head + tail; }

  [[nodiscard]] constexpr std::int64_t vector_start(std::int64_t item) const {
    return head + item * kVectorLanes;
  }

  [[nodiscard]] constexpr std::int64_t loose_element(std::int64_t item) const {
    const std::int64_t loose = item - vectors;
    return loose < head ? loose : loose + vectors * kVectorLanes;
  }
};

/// Starts the vectors at the first multiple of `alignment` bytes.
template <class T>
Split split_at(std::size_t alignment, const T* array, std::int64_t length) {
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(array) % alignment / sizeof(T);
  const std::int64_t head = std::min(static_cast<std::int64_t>(gap), length);
  return {static_cast<int>(head), static_cast<int>((length - head) % kVectorLanes),
          (length - head) / kVectorLanes};
}

template <class T>
__host__ __device__ bool is_vector_aligned(const T* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % sizeof(Vector<T>) == 0;
}

/// An address that is not aligned takes four loads, which L1 merges.
template <bool kKnownAligned = false, class T>
__device__ Vector<T> load_vector(const T* from) {
  if (kKnownAligned || is_vector_aligned(from)) return *reinterpret_cast<const Vector<T>*>(from);
  return {{from[0], from[1], from[2], from[3]}};
}

template <class T>
__device__ void store_vector(T* to, const Vector<T>& vector) {
  *reinterpret_cast<Vector<T>*>(to) = vector;
}

template <class T, class... More>
__device__ Vector<T> times_lanes(const Vector<T>& first, const More&... more) {
  Vector<T> result;
#pragma unroll
  for (int i = 0; i < kVectorLanes; ++i) result.lane[i] = times(first.lane[i], more.lane[i]...);
  return result;
}

}  // namespace stencils
