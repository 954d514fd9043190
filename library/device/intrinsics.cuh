// Instructions that CUDA C++ has no function for. The host forms serve the tests' CPU shim.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace stencils {

/// `sum` plus the dot product of four unsigned bytes with four signed ones.
__device__ __forceinline__ std::uint32_t dot_bytes(std::uint32_t values, std::uint32_t weights,
                                                   std::uint32_t sum) {
#ifdef __CUDA_ARCH__
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(values), "r"(weights));
#else
  for (int bit = 0; bit < 32; bit += 8) {
    sum += (values >> bit & 0xff) * static_cast<std::int8_t>(weights >> bit);
  }
#endif
  return sum;
}

/// `sum` plus the dot product of two unsigned half-words with the two low, signed bytes of
/// `weights`.
__device__ __forceinline__ std::uint32_t dot_halves(std::uint32_t values, std::uint32_t weights,
                                                    std::uint32_t sum) {
#ifdef __CUDA_ARCH__
  asm("dp2a.lo.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(values), "r"(weights));
#else
  sum += (values & 0xffff) * static_cast<std::int8_t>(weights);
  sum += (values >> 16) * static_cast<std::int8_t>(weights >> 8);
#endif
  return sum;
}

/// `__byte_perm` for a `choice` whose digits are below 8, which spares the instruction that masks
/// it.
__device__ __forceinline__ std::uint32_t pick_bytes(std::uint32_t low, std::uint32_t high,
                                                    std::uint32_t choice) {
#ifdef __CUDA_ARCH__
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(choice));
  return low;
#else
  return __byte_perm(low, high, choice);
#endif
}

/// `a * b + c` in one instruction. Spelt as `mad.wide`, or in C++, it is split into three.
__device__ __forceinline__ std::int64_t multiply_add(int a, int b, std::int64_t c) {
#ifdef __CUDA_ARCH__
  asm("{ .reg .b32 low, high; mov.b64 {low, high}, %0; mad.lo.cc.s32 low, %1, %2, low;"
      "  madc.hi.s32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
      : "+l"(c)
      : "r"(a), "r"(b));
  return c;
#else
  return std::int64_t{a} * b + c;
#endif
}

/// Read anew at each call, so that nothing derived from it holds a register until then.
__device__ __forceinline__ int own_lane() {
  auto lane = static_cast<int>(threadIdx.x % 32);
#ifdef __CUDA_ARCH__
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
#endif
  return lane;
}

/// `sum` plus the `value` of the lane `distance` below, if there is one. The whole warp calls it.
template <class Sum>
__device__ __forceinline__ Sum add_from_below(Sum sum, Sum value, int distance) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Sum) == 4) {
    // The shuffle itself tells whether the lane exists, which saves a comparison and a selection.
    asm volatile(
        "{ .reg .pred p; .reg .b32 v; shfl.sync.up.b32 v|p, %1, %2, 0, -1; @p add.u32 %0, %0, v; }"
        : "+r"(sum)
        : "r"(value), "r"(distance));
    return sum;
  }
#endif
  const Sum below = __shfl_up_sync(~0U, value, distance);
  return static_cast<int>(threadIdx.x % 32) >= distance ? sum + below : sum;
}

/// The sum of all lanes' values. The whole warp calls it.
template <class Sum>
__device__ __forceinline__ Sum sum_in_warp(Sum value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (sizeof(Sum) == 4) {
    value = __reduce_add_sync(~0U, value);
  } else
#endif
  {
#pragma unroll
    for (int bit = 1; bit < 32; bit *= 2) value += __shfl_xor_sync(~0U, value, bit);
  }
  return value;
}

/// `1 / value` to one unit in the last place, in one instruction, for a `value` from 1 to 2^100.
__device__ __forceinline__ float reciprocal(float value) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1.0F / value;
#endif
}

/// Returns `value`, but makes the compiler keep `unused` until then. Given a vector load with a
/// dead word, it moves the others into a tighter place at once, and so waits for the load.
/// The block must have one layer.
__device__ __forceinline__ std::uint32_t keeping_alive(std::uint32_t value, std::uint32_t unused) {
  const std::uint32_t zero = blockDim.z - 1;
  return value | (unused & zero);
}

/// Starts to bring the line at `address` from memory into L2.
__device__ __forceinline__ void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// A store to global memory under a predicate. Written as a branch, it would drag the arithmetic
/// of its value, and the loads for that, into the branch and so behind earlier stores.
__device__ __forceinline__ void store_if(bool condition, uint4* address, uint4 value) {
#ifdef __CUDA_ARCH__
  asm volatile(
      "{ .reg .pred p; setp.ne.b32 p, %0, 0; @p st.global.v4.b32 [%1], {%2, %3, %4, %5}; }" ::"r"(
          static_cast<int>(condition)),
      "l"(address), "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w));
#else
  if (condition) *address = value;
#endif
}

/// Reads `row[index]` through the read-only path, unless the `index` is negative. The `value` keeps
/// its register, so nothing waits for the load.
__device__ __forceinline__ void load_if_any(const float* row, int index, float& value) {
#ifdef __CUDA_ARCH__
  asm volatile("{ .reg .pred p; setp.ge.s32 p, %1, 0; @p ld.global.nc.f32 %0, [%2]; }"
               : "+f"(value)
               : "r"(index), "l"(multiply_add(index, 4, reinterpret_cast<std::int64_t>(row))));
#else
  if (index >= 0) value = row[index];
#endif
}

/// The same for an aligned pair.
__device__ __forceinline__ void load_if_any(const float* row, int index, float& first,
                                            float& second) {
#ifdef __CUDA_ARCH__
  asm volatile("{ .reg .pred p; setp.ge.s32 p, %2, 0; @p ld.global.nc.v2.f32 {%0, %1}, [%3]; }"
               : "+f"(first), "+f"(second)
               : "r"(index), "l"(multiply_add(index, 4, reinterpret_cast<std::int64_t>(row))));
#else
  if (index < 0) return;
  const float2 pair = *reinterpret_cast<const float2*>(row + index);
  first = pair.x;
  second = pair.y;
#endif
}

/// A read from shared memory under a predicate, into registers that otherwise keep their `value`.
__device__ __forceinline__ void read_if(bool condition, const uint4* address, uint4& value) {
#ifdef __CUDA_ARCH__
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %4, 0; @p ld.shared.v4.b32 {%0, %1, %2, %3}, [%5]; }"
               : "+r"(value.x), "+r"(value.y), "+r"(value.z), "+r"(value.w)
               : "r"(static_cast<int>(condition)),
                 "r"(static_cast<unsigned>(__cvta_generic_to_shared(address))));
#else
  if (condition) value = *address;
#endif
}

/// Hides where a value came from. What is derived from it is then computed in place, instead of
/// being hoisted out of a loop into registers that the kernel does not have.
template <class T>
__device__ __forceinline__ T unhoistable(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 8) {
    asm volatile("" : "+l"(value));
  } else {
    asm volatile("" : "+r"(value));
  }
#endif
  return value;
}

__device__ __forceinline__ float unhoistable(float value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+f"(value));
#endif
  return value;
}

}  // namespace stencils
