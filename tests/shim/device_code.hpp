// CUDA's keywords, vector types and intrinsics, as plain C++.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "tests/shim/threads.hpp"

// NOLINTBEGIN: CUDA's own names

// Without `static`, GCC 12 puts no red zones around the shared arrays of template kernels.
#define __global__ static
#define __shared__ static
#define __device__
#define __host__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)

inline constexpr int warpSize = 32;

namespace shim {

template <class T>
struct alignas(2 * sizeof(T)) Vector2 {
  T x, y;
};

template <class T>
struct alignas(4 * sizeof(T)) Vector4 {
  T x, y, z, w;
};

/// Copies bytes, as kernels read one type through another; UBSan still checks the alignment.
template <class T>
T load(const T* address) {
  const T& aligned = *address;
  T value;
  std::memcpy(&value, &aligned, sizeof(T));
  return value;
}

/// A lane outside the warp gives the caller's own value, and one that has exited gives NaN.
/// Guarding its locals would cost AddressSanitizer more than the shuffle takes.
template <class T>
[[gnu::no_sanitize_address]] T shuffle(T value, int source) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  const WarpValues& warp = exchange_in_warp(bits);
  if (source < 0 || source >= warpSize) return value;
  bits = (warp.present >> source & 1) != 0 ? warp.values[source] : ~std::uint64_t{0};
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

}  // namespace shim

using uint2 = shim::Vector2<unsigned>;
using uint4 = shim::Vector4<unsigned>;
using float2 = shim::Vector2<float>;
using float4 = shim::Vector4<float>;

template <class T>
T min(T a, T b) {
  return std::min(a, b);
}

template <class T>
T max(T a, T b) {
  return std::max(a, b);
}

template <class T>
T __ldg(const T* address) {
  return shim::load(address);
}

inline void __syncthreads() {
  shim::wait_for_block();
}

inline int __syncthreads_or(int predicate) {
  static int any = 0;
  __syncthreads();
  any = 0;
  __syncthreads();
  any |= predicate;
  __syncthreads();
  return any;
}

inline void __syncwarp(unsigned = ~0U) {
  shim::exchange_in_warp(0);
}

template <class T>
T __shfl_sync(unsigned, T value, int source) {
  return shim::shuffle(value, source & 31);
}

template <class T>
T __shfl_up_sync(unsigned, T value, unsigned delta) {
  return shim::shuffle(value, shim::lane() - static_cast<int>(delta));
}

template <class T>
T __shfl_down_sync(unsigned, T value, unsigned delta) {
  return shim::shuffle(value, shim::lane() + static_cast<int>(delta));
}

template <class T>
T __shfl_xor_sync(unsigned, T value, int mask) {
  return shim::shuffle(value, shim::lane() ^ mask);
}

inline int __any_sync(unsigned, int predicate) {
  const auto& values = shim::exchange_in_warp(predicate != 0).values;
  return std::ranges::any_of(values, [](std::uint64_t vote) { return vote != 0; });
}

inline unsigned __ballot_sync(unsigned, int predicate) {
  const auto& votes = shim::exchange_in_warp(predicate != 0).values;
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < 32; ++lane) lanes |= static_cast<unsigned>(votes[lane]) << lane;
  return lanes;
}

inline int __popc(unsigned bits) {
  return __builtin_popcount(bits);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

inline int __ffs(int bits) {
  return __builtin_ffs(bits);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) << (shift & 31) >> 32);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> (shift & 31));
}

inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(std::uint64_t{a} * b >> 32);
}

inline float __uint_as_float(unsigned bits) {
  return __builtin_bit_cast(float, bits);
}

inline unsigned __float_as_uint(float value) {
  return __builtin_bit_cast(unsigned, value);
}

// NOLINTEND
