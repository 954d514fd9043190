#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/sweep/block.cuh"

namespace stencils::sweep {

/// Fills in the integer tile's columns that lie outside the image. Their sums are those of columns
/// inside, or zero, and copying sums is far cheaper than gathering pixels.
///
/// The loader itself provides the columns of `wrap`, whose sources lie in another block's tile.
template <class T, int kChannels>
class TileBorder {
 public:
  __device__ __forceinline__ TileBorder(const Arguments<T>& a, const Region& region)
      : a_(a), origin_(region.first_element - a.plan.lead) {
    if (a.border == Border::wrap) return;
    const int reach = a.x.radius * kChannels;
    const int row_elements = a.x.size * kChannels;
    left_ = min(max(-origin_, 0), reach);
    right_ = max(region.first_element + region.elements + reach - row_elements, 0);
    if (adds_zeros(a.border)) {
      // Packets outside the image are zero already; that leaves the rest of the row's last.
      left_ = 0;
      right_ = min(right_, -row_elements & (kPacket<T> - 1));
    }
  }

  /// The same for the whole block.
  [[nodiscard]] __device__ __forceinline__ bool is_needed() const { return left_ + right_ != 0; }

  __device__ __forceinline__ void fill() const {
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < left_ + right_;
         i += static_cast<int>(blockDim.x)) {
      const int element = i < left_ ? i - left_ : a_.x.size * kChannels + i - left_;
      const int source = source_element<kChannels>(a_.x, element);
      std::uint32_t sums[kRows<T>] = {};
#pragma unroll
      for (int row = 0; row < kRows<T>; ++row) {
        if (source >= 0) sums[row] = sum_at(source, row);
      }
#pragma unroll
      for (int row = 0; row < kRows<T>; ++row) sum_at(element, row) = sums[row];
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ std::uint32_t& sum_at(int element, int row) const {
    const runs::TileLayout tile = integer_tile(kRun<T>, static_cast<int>(blockDim.x));
    return *at_byte<std::uint32_t>(shared_at<Word>(tile.word(element - origin_)),
                                   row * a_.integer.row_bytes);
  }

  const Arguments<T>& a_;
  /// The image's element at the start of the tile.
  int origin_;
  /// How many elements to fill before the row, and after it.
  int left_ = 0;
  int right_ = 0;
};

}  // namespace stencils::sweep
