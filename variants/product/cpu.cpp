// The library's product on the host: a vector loop on each of OpenMP's threads. A GPU has to beat
// this, not one scalar core, for a speed-up to mean anything.

#include "stencils/product.hpp"
#include "variants/product/arrays.hpp"

namespace stencils::variants {
namespace {

Launch prepare(const ProductCall& call) {
  return with_arrays(call, [](std::size_t length, auto* out, auto... operands) -> Launch {
    return [=](Stream) { cpu::product(std::span(operands, length)..., std::span(out, length)); };
  });
}

const Registration<ProductCall> registration({
    .name = "cpu",
    .summary = "threaded and vectorised on the host",
    .supports = "everything",
    .processor = Processor::cpu,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
