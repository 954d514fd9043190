// The product on the device: a thread makes one 16-byte vector of the output and exits. Blocks
// start in order, so the accesses sweep through memory once, which is what DRAM does best.

#include "stencils/product.hpp"

#include <algorithm>
#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/device/launch.cuh"
#include "library/product/factors.hpp"

namespace stencils {
namespace {

constexpr int kThreads = 256;
constexpr int kLanes = 4;
// The vectors start on a cache line of the output, so that a warp writes whole lines.
constexpr int kLineBytes = 128;

template <class T>
struct alignas(16) Vector {
  T lane[kLanes];
};

/// The elements before the first vector, the vectors, and the elements after them.
struct Split {
  int head;
  int tail;
  std::int64_t vectors;
};

template <class T>
__host__ __device__ bool is_aligned(const T* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % sizeof(Vector<T>) == 0;
}

/// An operand that is out of step with the output takes four loads, which L1 merges.
template <bool kAligned, class T>
__device__ Vector<T> load(const T* from) {
  if (kAligned || is_aligned(from)) return *reinterpret_cast<const Vector<T>*>(from);
  return {{from[0], from[1], from[2], from[3]}};
}

template <class T, class... More>
__device__ Vector<T> times_lanes(const Vector<T>& first, const More&... more) {
  Vector<T> result;
#pragma unroll
  for (int i = 0; i < kLanes; ++i) result.lane[i] = times(first.lane[i], more.lane[i]...);
  return result;
}

// No pointer is `__restrict__`: the output may be an operand.
template <bool kAligned, class T, class... Operands>
__global__ void __launch_bounds__(kThreads) multiply(Split split, T* out, Operands... operands) {
  const std::int64_t thread = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (thread < split.vectors) {
    const std::int64_t i = split.head + thread * kLanes;
    *reinterpret_cast<Vector<T>*>(out + i) = times_lanes(load<kAligned>(operands + i)...);
  } else if (const std::int64_t loose = thread - split.vectors; loose < split.head + split.tail) {
    const std::int64_t i = loose < split.head ? loose : loose + split.vectors * kLanes;
    out[i] = times(operands[i]...);
  }
}

template <class T, class... Spans>
void enqueue(Stream stream, std::span<T> out, Spans... operands) {
  validate_product<T>({operands...}, out);
  if (out.empty()) return;
  const auto to_line = -reinterpret_cast<std::uintptr_t>(out.data()) % kLineBytes / sizeof(T);
  const auto head = static_cast<int>(std::min<std::size_t>(to_line, out.size()));
  const std::int64_t rest = std::ssize(out) - head;
  const Split split{head, static_cast<int>(rest % kLanes), rest / kLanes};
  const auto blocks =
      static_cast<unsigned>(ceil_div(split.vectors + split.head + split.tail, kThreads));
  const auto kernel = (is_aligned(operands.data() + head) && ...)
                          ? multiply<true, T, typename Spans::pointer...>
                          : multiply<false, T, typename Spans::pointer...>;
  launch(kernel, {blocks, kThreads}, stream, split, out.data(), operands.data()...);
}

}  // namespace

void product(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
             std::span<std::int32_t> out, Stream stream) {
  enqueue(stream, out, a, b);
}

void product(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
             std::span<const std::int32_t> c, std::span<std::int32_t> out, Stream stream) {
  enqueue(stream, out, a, b, c);
}

void product(std::span<const float> a, std::span<const float> b, std::span<float> out,
             Stream stream) {
  enqueue(stream, out, a, b);
}

void product(std::span<const float> a, std::span<const float> b, std::span<const float> c,
             std::span<float> out, Stream stream) {
  enqueue(stream, out, a, b, c);
}

}  // namespace stencils
