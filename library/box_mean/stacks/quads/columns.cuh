// From the input to the tile. A thread sums two neighbouring columns of one walk.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/stacks/quads/arguments.cuh"

namespace stencils::stacks::quads {

template <class T, bool kInWords>
class Columns {
  using Sum = NarrowSum<T>;

 public:
  __device__ __forceinline__ explicit Columns(const Arguments<T>& a)
      : a_(a),
        walk_(static_cast<int>(threadIdx.x) / a.plan.pairs),
        pair_(static_cast<int>(threadIdx.x) - walk_ * a.plan.pairs) {}

  [[nodiscard]] __device__ __forceinline__ int walk() const { return walk_; }
  [[nodiscard]] __device__ __forceinline__ int pair() const { return pair_; }

  __device__ __forceinline__ void sum(int index, const Chunk& chunk) const {
    const Stack& stack = a_.plan.stack;
    const Walk walk = stack.walk(index, walk_);
    const int row = walk.row() - chunk.first_row;
    if (row >= chunk.rows) return;
    const int first = chunk.place + row * stack.row_bytes + pair_ * kWordBytes;
    with_radius(a_.y.radius, [&](auto radius) { sum_down<radius()>(walk.top, first); });
  }

 private:
  /// Where the rows of a walk lie, as a straight line through those beyond one edge of the image.
  struct Line {
    int first;
    int step;

    /// In one instruction, where a selection would take two.
    [[nodiscard]] __device__ __forceinline__ int at_if(bool condition, int i, int otherwise) const {
#ifdef __CUDA_ARCH__
      asm("{ .reg .pred p; setp.ne.b32 p, %1, 0; @p mad.lo.s32 %0, %2, %3, %4; }"
          : "+r"(otherwise)
          : "r"(static_cast<int>(condition)), "r"(step), "r"(i), "r"(first));
      return otherwise;
#else
      return condition ? first + i * step : otherwise;
#endif
    }
  };

  /// For the walk whose row `top` lies at `first`, and the edge next to the row `outside`.
  [[nodiscard]] __device__ __forceinline__ Line line_beyond(int outside, int top, int first) const {
    const int pitch = a_.plan.stack.row_bytes;
    const int source = a_.y.source(outside);
    const int slope = a_.y.slope();
    const int place = first + (source + slope * (top - outside) - top) * pitch;
    return {shared_address(source < 0 ? 0 : place), unhoistable(source < 0 ? 0 : slope * pitch)};
  }

  template <int kRadius>
  __device__ __forceinline__ void sum_down(int top, int first) const {
    const int pitch = a_.plan.stack.row_bytes;
    // Far from an edge its line would overflow, and it is not needed.
    const Line above = line_beyond(-1, min(top, kRadius), first);
    const int left = min(a_.y.size - top, kLongestWalk + kRadius);
    const Line below = line_beyond(a_.y.size, a_.y.size - left, first);
    const int inside = shared_address(first);
    Sum values[2][kLongestWalk + 2 * kRadius];
#pragma unroll
    for (int i = -kRadius; i < kLongestWalk + kRadius; ++i) {
      const Line& beyond = i < 0 ? above : below;
      const bool is_outside = i < 0 ? top < -i : i != 0 && i >= left;
      const int pair = beyond.at_if(is_outside, i, inside + i * pitch);
      if constexpr (kInWords) {
        const Word word = at_address<Word>(pair);
        values[0][i + kRadius] = pixel_in<T>(&word, 0);
        values[1][i + kRadius] = pixel_in<T>(&word, 1);
      } else {
        values[0][i + kRadius] = at_address<T>(pair);
        values[1][i + kRadius] = at_address<T>(pair, 1);
      }
    }
    const Layout& layout = a_.plan.layout;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      Sum sums[kLongestWalk];
      sum_windows<kRadius>(values[half], sums);
      const int own = layout.tile + walk_ * kQuad * layout.tile_pitch + place_of(2 * pair_ + half);
#pragma unroll
      for (int i = 0; i < kQuad; ++i) {
        *in_shared<Quad<T>>(own + i * layout.tile_pitch) = {
            {sums[i], sums[i + kQuad], sums[i + 2 * kQuad], sums[i + 3 * kQuad]}};
      }
    }
  }

  const Arguments<T>& a_;
  /// In the chunk. The last few threads have none.
  int walk_;
  int pair_;
};

}  // namespace stencils::stacks::quads
