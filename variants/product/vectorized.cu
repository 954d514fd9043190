// The grid-stride loop with 16-byte accesses. The elements before the output's first 16-byte
// boundary and after its last go one by one, as do the loads of an operand that is out of step.
//
// An element costs a quarter of an access an array. Each thread has four times the bytes in flight,
// which is what it takes to keep memory busy when there are few operands.

#include <cstdint>

#include "library/product/vector.cuh"
#include "variants/grids.cuh"
#include "variants/product/arrays.hpp"

namespace stencils::variants {
namespace {

template <class T, class... Operands>
__global__ void vectorized(Split split, T* out, Operands... operands) {
  for (std::int64_t item = flat_thread(); item < split.items(); item += flat_threads()) {
    if (item < split.vectors) {
      const std::int64_t i = split.vector_start(item);
      store_vector(out + i, times_lanes(load_vector(operands + i)...));
    } else {
      const std::int64_t i = split.loose_element(item);
      out[i] = times(operands[i]...);
    }
  }
}

Launch prepare(const ProductCall& call) {
  return with_arrays(call, [&]<class T>(std::int64_t length, T* out, auto... operands) {
    const Split split = split_at(sizeof(Vector<T>), out, length);
    return bind_kernel(vectorized<T, decltype(operands)...>,
                       striding_shape(split.items(), call.block), split, out, operands...);
  });
}

const Registration<ProductCall> registration({
    .name = "vectorized",
    .summary = "a grid-stride loop of 16-byte accesses",
    .supports = "everything",
    .block = BlockShape{256},
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
