// Address arithmetic, in the forms that compile to the fewest instructions.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/device/intrinsics.cuh"

namespace stencils {

/// How many bytes `pointer` lies past a multiple of `alignment`, a power of two.
__device__ __forceinline__ int misalignment(const void* pointer, int alignment) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(pointer) & (alignment - 1));
}

/// The aligned `Unit` in which `pointer` lies.
template <class Unit>
__device__ __forceinline__ const Unit* unit_holding(const void* pointer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const Unit*>(reinterpret_cast<std::uintptr_t>(pointer) &
                                       ~(sizeof(Unit) - 1));
}

/// The `To` that starts `bytes` after `pointer`.
template <class To>
__device__ __forceinline__ const To* at_byte(const void* pointer, std::int64_t bytes) {
  return reinterpret_cast<const To*>(static_cast<const char*>(pointer) + bytes);
}

template <class To>
__device__ __forceinline__ To* at_byte(void* pointer, std::int64_t bytes) {
  return reinterpret_cast<To*>(static_cast<char*>(pointer) + bytes);
}

/// Whether `row_after` can step by so many bytes.
constexpr bool is_short_step(std::int64_t bytes) {
  return bytes == static_cast<int>(bytes);
}

/// The address `rows` steps after `first`, in one instruction.
template <class T>
__device__ __forceinline__ T* row_after(T* first, int rows, int step_bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  T* const row =
      reinterpret_cast<T*>(multiply_add(step_bytes, rows, reinterpret_cast<std::int64_t>(first)));
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(row));
#endif
  return row;
}

/// A pointer to device memory that is worked out here, once, and not again at each use.
template <class T>
__device__ __forceinline__ T* pinned(T* pointer) {
  pointer = reinterpret_cast<T*>(  // NOLINT(performance-no-int-to-ptr)
      unhoistable(reinterpret_cast<std::uintptr_t>(pointer)));
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

/// Returns `row` and moves it on by `pitch_bytes`, in the two instructions of one addition. Left
/// to itself, the compiler multiplies out each row's address.
template <class T>
__device__ __forceinline__ T* take_row(T*& row, std::int64_t pitch_bytes) {
  T* const taken = row;
  row = reinterpret_cast<T*>(  // NOLINT(performance-no-int-to-ptr)
      unhoistable(reinterpret_cast<std::uintptr_t>(row) + pitch_bytes));
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(taken));
#endif
  return taken;
}

}  // namespace stencils
