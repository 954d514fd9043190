#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "library/product/factors.hpp"
#include "variants/product_call.hpp"

namespace stencils::variants {

/// Checks the call, and returns `make(length, out, a, b)` or `make(length, out, a, b, c)` with
/// typed pointers. The length is positive.
template <class Make>
Launch with_arrays(const ProductCall& call, Make make) {
  const std::int64_t length = call.problem.elements();
  const int operands = call.problem.operands;
  if (operands != 2 && operands != 3) {
    throw InvalidArgument("product takes 2 or 3 operands, not " + std::to_string(operands));
  }
  return with_factor_type(call.problem.type, [&]<class T>(T) {
    T* const out = static_cast<T*>(call.out);
    const auto checked = [&](auto... arrays) -> Launch {
      const auto size = static_cast<std::size_t>(length);
      validate_product<T>({std::span(arrays, size)...}, {out, size});
      if (length == 0) return [](Stream) {};
      return make(length, out, arrays...);
    };
    const auto operand = [&](int i) { return static_cast<const T*>(call.operands[i]); };
    return operands == 2 ? checked(operand(0), operand(1))
                         : checked(operand(0), operand(1), operand(2));
  });
}

}  // namespace stencils::variants
