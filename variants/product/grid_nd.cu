// One thread an element, found from threadIdx.x, y and z as the array's shape suggests.
//
// An element costs one 4-byte access an array. The shape buys nothing, as the arrays are dense, and
// it can cost: a block whose x side is short, or longer than the array's, wastes part of each warp.

#include <algorithm>

#include "variants/grids.cuh"
#include "variants/product/arrays.hpp"

namespace stencils::variants {
namespace {

struct Point {
  std::int64_t x;
  std::int64_t y;
  std::int64_t z;
};

template <class T, class... Operands>
__global__ void grid_nd(Point origin, Point size, T* out, Operands... operands) {
  const std::int64_t x = origin.x + flat_thread();
  const std::int64_t y = origin.y + (blockIdx.y * blockDim.y + threadIdx.y);
  const std::int64_t z = origin.z + (blockIdx.z * blockDim.z + threadIdx.z);
  if (x >= size.x || y >= size.y || z >= size.z) return;
  const std::int64_t i = (z * size.y + y) * size.x + x;
  out[i] = times(operands[i]...);
}

/// A side of the block along which the array has one element goes to the next faster dimension.
dim3 fitted(BlockShape block, Point size) {
  if (size.z == 1) block = {block.x, block.y * block.z, 1};
  if (size.y == 1) block = {block.x * block.y, 1, block.z};
  return {block.x, block.y, block.z};
}

Refusal refuses(const ProductProblem& problem) {
  if (problem.shape.size() > 3) return "a grid has only 3 dimensions";
  return {};
}

Launch prepare(const ProductCall& call) {
  std::vector<std::int64_t> shape = call.problem.shape;
  shape.resize(3, 1);
  const Point size{shape[0], shape[1], shape[2]};
  const dim3 block = fitted(call.block, size);
  const auto blocks = [](std::int64_t elements, unsigned threads, std::int64_t most) {
    return static_cast<unsigned>(std::min(ceil_div(elements, threads), most));
  };
  return with_arrays(call, [&]<class T>(std::int64_t, T* out, auto... operands) -> Launch {
    const auto kernel = grid_nd<T, decltype(operands)...>;
    // A side with more blocks than a grid can have takes several launches.
    return [=](Stream stream) {
      for (std::int64_t z = 0; z < size.z; z += kMaxGridYZ * block.z) {
        for (std::int64_t y = 0; y < size.y; y += kMaxGridYZ * block.y) {
          for (std::int64_t x = 0; x < size.x; x += kMaxGridX * block.x) {
            const dim3 grid(blocks(size.x - x, block.x, kMaxGridX),
                            blocks(size.y - y, block.y, kMaxGridYZ),
                            blocks(size.z - z, block.z, kMaxGridYZ));
            launch(kernel, {grid, block}, stream, Point{x, y, z}, size, out, operands...);
          }
        }
      }
    };
  });
}

const Registration<ProductCall> registration({
    .name = "grid_nd",
    .summary = "one thread an element, in a grid of the array's shape",
    .supports = "1 to 3 dimensions",
    .block = BlockShape{32, 4, 2},
    .refuses = refuses,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
