#pragma once

#include <cstdint>
#include <span>

#include "stencils/error.hpp"
#include "stencils/stream.hpp"

namespace stencils {

/// Enqueues `out[i] = a[i] * b[i]`, or `(a[i] * b[i]) * c[i]`, on `stream`. Integers wrap.
///
/// A dense array of any number of dimensions is a span of device memory. All have one length, and
/// `out` is either one of the operands exactly or apart from them all; otherwise the call throws
/// `InvalidArgument`.
void product(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
             std::span<std::int32_t> out, Stream stream = nullptr);
void product(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
             std::span<const std::int32_t> c, std::span<std::int32_t> out, Stream stream = nullptr);
void product(std::span<const float> a, std::span<const float> b, std::span<float> out,
             Stream stream = nullptr);
void product(std::span<const float> a, std::span<const float> b, std::span<const float> c,
             std::span<float> out, Stream stream = nullptr);

namespace cpu {

/// The same product for spans of host memory, on OpenMP's threads.
void product(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
             std::span<std::int32_t> out);
void product(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
             std::span<const std::int32_t> c, std::span<std::int32_t> out);
void product(std::span<const float> a, std::span<const float> b, std::span<float> out);
void product(std::span<const float> a, std::span<const float> b, std::span<const float> c,
             std::span<float> out);

}  // namespace cpu
}  // namespace stencils
