#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/rings.hpp"

namespace stencils::rings {

/// Writes the border's pixels that lie beside the image in a row of the ring. Every row is filled
/// alike, so each lane works out its share once. A row that wraps round has them already, beyond
/// its gap if it has one, and the column warps provide the zeros.
class Margins {
  static constexpr int kFills = kLongestReach / kWarpSize;
  static constexpr int kFillsAtOnce = 4;
  static constexpr int kNothing = -0x10000;

 public:
  /// For rows whose first column is the image's element `origin`.
  __device__ __forceinline__ Margins(const Arguments& a, int origin) {
#pragma unroll
    for (int& fill : fills_) fill = kNothing;
    const int gap = a.plan.layout.gap;
    if (a.adds_zeros || (a.border == Border::wrap && gap == 0)) return;
    const int channels = a.in.channels;
    const int columns = a.plan.layout.columns;
    const int left = min(max(-origin, 0), a.reach);
    filled_ = left + min(max(origin + columns - a.row_elements, 0), a.reach);
#pragma unroll
    for (int i = 0; i < kFills && i * kWarpSize < filled_; ++i) {
      const int k = i * kWarpSize + static_cast<int>(threadIdx.x);
      // From the image outwards, so that closing a gap overwrites only what has been moved.
      const int element = k < left ? -1 - k : a.row_elements + k - left;
      const int x = pixel_of(element + a.reach, channels) - a.x.radius;
      const int to = element - origin;
      const int folded = to + (a.x.source(x) - x) * channels;
      // No window of this strip holds a pixel whose source lies in another.
      int from = folded >= 0 && folded < columns ? folded : 0;
      if (gap != 0) from = k < left ? to - gap : to + gap;
      if (k < filled_) fills_[i] = (to + gap) << 16 | (from + gap);
    }
  }

  [[nodiscard]] constexpr bool are_empty() const { return filled_ == 0; }

  /// For the `row` that starts a gap before its first column. The whole warp calls it.
  __device__ __forceinline__ void fill(Byte* row) const {
#pragma unroll
    for (int first = 0; first < kFills; first += kFillsAtOnce) {
      if (first * kWarpSize >= filled_) break;
      Word pixels[kFillsAtOnce];
#pragma unroll
      for (int i = 0; i < kFillsAtOnce; ++i)
        pixels[i] = row[unhoistable(fills_[first + i]) & 0xffff];
      __syncwarp();
#pragma unroll
      for (int i = 0; i < kFillsAtOnce; ++i) {
        const int to = unhoistable(fills_[first + i]) >> 16;
        if (to >= 0) row[to] = pixels[i];
      }
      __syncwarp();
    }
  }

 private:
  int filled_ = 0;
  /// Where each goes, in the high half, and where it comes from.
  int fills_[kFills];
};

}  // namespace stencils::rings
