// The library's product: 16-byte accesses with no loop, whatever the arrays' alignment. Each
// element is read once and written once, so memory sets the pace at every size.

#include "stencils/product.hpp"
#include "variants/product/arrays.hpp"

namespace stencils::variants {
namespace {

Launch prepare(const ProductCall& call) {
  return with_arrays(call, [](std::size_t length, auto* out, auto... operands) -> Launch {
    return [=](Stream stream) {
      product(std::span(operands, length)..., std::span(out, length), stream);
    };
  });
}

const Registration<ProductCall> registration({
    .name = "auto",
    .summary = "the library's kernel: 16-byte accesses at any alignment",
    .supports = "everything",
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
