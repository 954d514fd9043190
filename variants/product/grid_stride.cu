// A dense array of any number of dimensions is one flat run of elements. The grid is sized to the
// device, and each thread strides over the run.
//
// An element costs one 4-byte access an array. It is the simplest kernel that takes every shape,
// but it has too few bytes in flight to fill the fastest memory.

#include "variants/grids.cuh"
#include "variants/product/arrays.hpp"

namespace stencils::variants {
namespace {

template <class T, class... Operands>
__global__ void grid_stride(std::int64_t length, T* out, Operands... operands) {
  for (std::int64_t i = flat_thread(); i < length; i += flat_threads()) {
    out[i] = times(operands[i]...);
  }
}

Launch prepare(const ProductCall& call) {
  return with_arrays(call, [&]<class T>(std::int64_t length, T* out, auto... operands) {
    return bind_kernel(grid_stride<T, decltype(operands)...>, striding_shape(length, call.block),
                       length, out, operands...);
  });
}

const Registration<ProductCall> registration({
    .name = "grid_stride",
    .summary = "a flat index in a grid-stride loop",
    .supports = "everything",
    .block = BlockShape{256},
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
