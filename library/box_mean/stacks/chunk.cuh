#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/copy_range.cuh"
#include "library/box_mean/stacks/plan.hpp"
#include "library/device/async_copy.cuh"
#include "library/device/block.cuh"

namespace stencils::stacks {

using Byte = std::uint8_t;

/// The rows of the stack that a block makes at once.
struct Chunk {
  int index;
  int first_row;
  int rows;
  /// Where the first lies in shared memory.
  int place = 0;
  /// Where the first image's top rows lie and the last one's bottom rows, for windows that wrap
  /// round an image that the chunk holds only a part of.
  int far_top = 0;
  int far_bottom = 0;
};

/// Starts to copy so many `rows` from the stack's `first` to the `buffer`, which needs room for two
/// more vectors. Returns where they will lie. The whole block calls it.
__device__ __forceinline__ int start_copying(const Byte* in, const Stack& stack, int first,
                                             int rows, int buffer) {
  const std::int64_t start = std::int64_t{first} * stack.row_bytes;
  const Byte* const from = in + start;
  const int early = misalignment(from, kVectorBytes);
  const int bytes = rows * stack.row_bytes;
  const auto start_vector = [](void* target, const void* source) {
    start_vector_copy_if(true, at_byte<Byte>(target, 0), at_byte<Byte>(source, 0), kVectorBytes);
  };
  Byte* const to = dynamic_shared<Byte>() + buffer;
  // The block would wait for single bytes, so only the stack's own ends are cut exactly.
  if (start >= kVectorBytes && stack.rows() - first - rows >= kVectorBytes) {
#pragma unroll 2
    for (int i = thread_in_block() * kVectorBytes; i < early + bytes;
         i += threads_in_block() * kVectorBytes) {
      start_vector(to + i, from - early + i);
    }
  } else {
    copy_range(to + early, from, bytes, start_vector);
  }
  return buffer + early;
}

/// Starts to copy the rows of chunk `index`, and all others that their windows hold, to one of the
/// two buffers. The whole block calls it.
template <bool kMayWrap>
__device__ __forceinline__ Chunk start_loading(const Byte* in, const Plan& plan, int index,
                                               int buffer) {
  const Stack& stack = plan.stack;
  const int radius = stack.radius_y;
  const Walk first = stack.walk(index, 0);
  const Walk end = stack.walk(index + 1, 0);
  const int above = min(first.top, radius);
  const int below = end.top == 0 ? 0 : min(stack.height - end.top, radius);
  Chunk chunk{.index = index, .first_row = first.row(), .rows = end.row() - first.row()};
  chunk.place = above * stack.row_bytes + start_copying(in, stack, first.row() - above,
                                                        above + chunk.rows + below,
                                                        plan.buffer(buffer) + kHalo);
  if (kMayWrap && stack.wraps) {
    const int far = plan.buffer(buffer + 1) - 2 * plan.far_bytes();
    if (first.top != 0 && stack.height - first.top - chunk.rows < radius) {
      chunk.far_top = start_copying(in, stack, first.image_row, radius, far);
    }
    if (end.top != 0 && end.top - chunk.rows < radius) {
      chunk.far_bottom = start_copying(in, stack, end.image_row + stack.height - radius, radius,
                                       far + plan.far_bytes());
    }
  }
  end_copy_group();
  return chunk;
}

}  // namespace stencils::stacks
