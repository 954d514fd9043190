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

/// `1 / value` to one unit in the last place, in one instruction, for a `value` from 1 to 2^100.
__device__ __forceinline__ float reciprocal(float value) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1.0F / value;
#endif
}

#ifndef STORE_HINT
#define STORE_HINT ""
#endif
/// A store to global memory under a predicate. Written as a branch, it would drag the arithmetic
/// of its value, and the loads for that, into the branch and so behind earlier stores.
__device__ __forceinline__ void store_if(bool condition, uint4* address, uint4 value) {
#ifdef __CUDA_ARCH__
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p st.global" STORE_HINT
               ".v4.b32 [%1], {%2, %3, %4, %5}; }" ::"r"(static_cast<int>(condition)),
               "l"(address), "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w));
#else
  if (condition) *address = value;
#endif
}

__device__ __forceinline__ void store_word(std::uint32_t* address, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  asm volatile("st.global" STORE_HINT ".b32 [%0], %1;" ::"l"(address), "r"(value));
#else
  *address = value;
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

/// Starts to fetch the whole 16-byte units of a range into L2. Does nothing before sm_90.
__device__ __forceinline__ void prefetch_to_l2([[maybe_unused]] const void* begin,
                                               [[maybe_unused]] int bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  const auto address = reinterpret_cast<std::uintptr_t>(begin);
  const int skipped = static_cast<int>(-address & 15);
  const int whole = (bytes - skipped) & ~15;
  if (whole > 0) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address + skipped), "r"(whole));
  }
#endif
}

}  // namespace stencils
