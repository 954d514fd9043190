#include "stencils/product.hpp"

#include <algorithm>
#include <cstdint>

#include "library/cpu/lines.hpp"
#include "library/cpu/threads.hpp"
#include "library/product/factors.hpp"

namespace stencils::cpu {
namespace {

// Long enough to hide the call, and short enough to share the work evenly.
constexpr std::int64_t kPiece = 4096;

template <class T, class... Operands>
STENCILS_WITH_AVX2_CLONE void multiply_piece(std::int64_t length, T* out, Operands... operands) {
#pragma omp simd
  for (std::int64_t i = 0; i < length; ++i) out[i] = times(operands[i]...);
}

template <class T, class... Spans>
void multiply(std::span<T> out, Spans... operands) {
  validate_product<T>({operands...}, out);
  const std::int64_t length = std::ssize(out);
  const auto piece = [&](std::int64_t first) {
    multiply_piece(std::min(kPiece, length - first), &out[first], &operands[first]...);
  };
#pragma omp parallel for num_threads(threads_for(length)) schedule(static)
  for (std::int64_t first = 0; first < length; first += kPiece) piece(first);
}

}  // namespace

void product(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
             std::span<std::int32_t> out) {
  multiply(out, a, b);
}

void product(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
             std::span<const std::int32_t> c, std::span<std::int32_t> out) {
  multiply(out, a, b, c);
}

void product(std::span<const float> a, std::span<const float> b, std::span<float> out) {
  multiply(out, a, b);
}

void product(std::span<const float> a, std::span<const float> b, std::span<const float> c,
             std::span<float> out) {
  multiply(out, a, b, c);
}

}  // namespace stencils::cpu
