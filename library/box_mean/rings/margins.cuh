#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/rings.hpp"

namespace stencils::rings {

/// Writes the border's pixels that lie beside the image in a row of the ring. Every row is filled
/// alike, so each lane works out its share once. The loader itself provides those of `wrap`, and
/// the column warps the zeros.
class Margins {
  static constexpr int kFills = 2 * kLongestReach / kWarpSize;
  static constexpr int kFillsAtOnce = 4;
  static constexpr int kNothing = -0x10000;

 public:
  /// For rows that start at the image's element `origin`.
  __device__ __forceinline__ Margins(const Arguments& a, int origin) {
#pragma unroll
    for (int& fill : fills_) fill = kNothing;
    if (a.adds_zeros || a.border == Border::wrap) return;
    const int channels = a.in.channels;
    const int columns = a.plan.layout.columns;
    const int left = min(max(-origin, 0), a.reach);
    filled_ = left + min(max(origin + columns - a.row_elements, 0), a.reach);
#pragma unroll
    for (int i = 0; i < kFills && i * kWarpSize < filled_; ++i) {
      const int k = i * kWarpSize + static_cast<int>(threadIdx.x);
      const int element = k < left ? k - left : a.row_elements + k - left;
      const int x = pixel_of(element + a.reach, channels) - a.x.radius;
      const int from = element + (a.x.source(x) - x) * channels - origin;
      // No window of this strip holds a pixel whose source lies in another.
      const bool is_copied = from >= 0 && from < columns;
      if (k < filled_) fills_[i] = (element - origin) << 16 | (is_copied ? from : 0);
    }
  }

  __device__ __forceinline__ void fill(int place) const {
    if (filled_ == 0) return;
    Byte* const row = &at_address<Byte>(shared_address(place));
#pragma unroll
    for (int first = 0; first < kFills; first += kFillsAtOnce) {
      if (first * kWarpSize >= filled_) break;
      __syncwarp();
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
    }
  }

 private:
  int filled_ = 0;
  /// Where each goes, in the high half, and where it comes from.
  int fills_[kFills];
};

}  // namespace stencils::rings
