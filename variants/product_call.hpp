#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "stencils/problem.hpp"
#include "variants/variant.hpp"

namespace stencils::variants {

/// A problem with its dense arrays, which lie in the memory of the variant's processor.
struct ProductCall {
  ProductProblem problem;
  std::array<const void*, 3> operands = {};  // the third is null in a product of two
  void* out = nullptr;
  std::span<std::byte> scratch = {};  // aligned to 256 bytes
  BlockShape block = {};
};

using ProductVariant = Variant<ProductCall>;

/// Returns `function(T{})` for the C++ type of a factor.
template <class Function>
auto with_factor_type(ElementType type, Function function) {
  if (type == ElementType::i32) return function(std::int32_t{});
  if (type == ElementType::f32) return function(float{});
  throw InvalidArgument("product takes i32 or f32 elements");
}

}  // namespace stencils::variants
