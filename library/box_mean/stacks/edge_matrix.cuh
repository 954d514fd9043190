// The sums along a tile's rows, as a product. Each weight says how often a window holds an element,
// so the border, the channels and the end of the row cost nothing. For `mirror` at radius 1:
//
//     row         a b c d | what follows
//     window a    1 2 . . | . .
//     window b    1 1 1 . | . .
//     window d    . . 2 1 | . .
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/stacks/arguments.cuh"
#include "library/box_mean/words.cuh"
#include "library/device/tensor_cores.cuh"

namespace stencils::stacks {

/// A lane's bytes of a row: 8 for each of the `kSpan` tiles that a tile spans with its halos.
template <int kSpan>
struct alignas(8 * kSpan) Piece {
  Word words[2 * kSpan];
};

template <int kSpan>
class EdgeMatrix {
 public:
  static constexpr int kLead = kSpan == 1 ? 0 : kHalo;

  /// Each lane writes out the window of one column in `scratch`, and then takes its part of all.
  __device__ __forceinline__ EdgeMatrix(const Arguments& a, Byte* scratch) {
    const int warp = static_cast<int>(threadIdx.z * blockDim.y + threadIdx.y);
    auto* const windows = at_byte<Piece<kSpan>>(scratch, 0) + warp * kTileElements * kPieces;
    const int column = static_cast<int>(threadIdx.x);
#pragma unroll
    for (int i = 0; i < kPieces; ++i) windows[column * kPieces + (i + column / 2) % kPieces] = {};
    if (a.element(column) < a.plan.stack.row_bytes) {
      Byte* const own = at_byte<Byte>(windows + column * kPieces, kLead + column);
      const int x = pixel_of(a.element(column), a.channels);
#pragma unroll 1
      for (int position = x - a.x.radius; position <= x + a.x.radius; ++position) {
        const int source = source_index(position, a.x.size, a.border);
        if (source >= 0) ++own[(source - x) * a.channels];
      }
    }
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kWordBytes; ++i) {
      const Piece<kSpan> piece =
          windows[(kWordBytes * group_of_lane() + i) * kPieces + lane_in_group()];
#pragma unroll
      for (int k = 0; k < 2 * kSpan; ++k) blocks_[k / 2][i / 2][k % 2 * 2 + i % 2] = piece.words[k];
    }
  }

  /// Adds to `sums[i / 2][i % 2 * 2 + row]` the window of the lane's element `i`, in each of two
  /// rows of its walk. The whole warp calls it.
  __device__ __forceinline__ void add(const Piece<kSpan>& piece,
                                      std::uint32_t (&sums)[2][4]) const {
#pragma unroll
    for (int k = 0; k < 2 * kSpan; ++k) {
      const uint2 pixels = {piece.words[k / 2 * 2], piece.words[k / 2 * 2 + 1]};
      multiply_add_bytes(blocks_[k / 2][k % 2], pixels, sums[k % 2]);
    }
  }

 private:
  static constexpr int kPieces = 4;

  Word blocks_[kSpan][2][4];
};

}  // namespace stencils::stacks
