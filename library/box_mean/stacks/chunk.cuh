#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/copy_range.cuh"
#include "library/box_mean/stacks/stack.hpp"
#include "library/device/async_copy.cuh"
#include "library/device/block.cuh"

namespace stencils::stacks {

using Byte = std::uint8_t;

/// The rows of the stack that a block makes at once.
struct Chunk {
  int first_row;
  int rows;
  /// Where the first lies in shared memory.
  int place;
};

/// Starts to copy the rows of chunk `index`, with those above and below, to the `buffer`'s place in
/// shared memory, which needs room for two more vectors. The whole block calls it.
__device__ __forceinline__ Chunk start_loading(const void* in, const Stack& stack, int index,
                                               int buffer) {
  const int pitch = stack.row_bytes;
  const Walk first = stack.walk(index, 0);
  const Walk end = stack.walk(index + 1, 0);
  const int above = min(first.top, stack.radius_y);
  const int below = end.top == 0 ? 0 : min(stack.height - end.top, stack.radius_y);
  const int rows = end.row() - first.row();
  const std::int64_t start = std::int64_t{first.row() - above} * pitch;
  const Byte* const from = at_byte<Byte>(in, start);
  const int early = misalignment(from, kVectorBytes);
  const int bytes = (above + rows + below) * pitch;
  const auto start_vector = [](void* target, const void* source) {
    start_vector_copy_if(true, at_byte<Byte>(target, 0), at_byte<Byte>(source, 0), kVectorBytes);
  };
  Byte* const to = dynamic_shared<Byte>() + buffer;
  // The block would wait for single bytes, so only the stack's own ends are cut exactly.
  if (start >= kVectorBytes && stack.rows() - end.row() - below >= kVectorBytes) {
#pragma unroll 2
    for (int i = thread_in_block() * kVectorBytes; i < early + bytes;
         i += threads_in_block() * kVectorBytes) {
      start_vector(to + i, from - early + i);
    }
  } else {
    copy_range(to + early, from, bytes, start_vector);
  }
  end_copy_group();
  return {first.row(), rows, buffer + early + above * pitch};
}

}  // namespace stencils::stacks
