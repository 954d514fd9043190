#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/rings.hpp"

namespace stencils::rings {

/// Writes the border's pixels that lie beside the image in a row of the ring. Every row is filled
/// alike, so each lane works out its share once. The loader itself provides those of aligned rows
/// that wrap, and the column warps the zeros.
template <bool kAligned>
class Margins {
  static constexpr int kFills = kLongestReach / kWarpSize;
  static constexpr int kFillsAtOnce = 4;
  static constexpr int kNothing = -0x10000;

 public:
  /// For rows that start at the image's element `origin`.
  __device__ __forceinline__ Margins(const Arguments& a, int origin) : a_(a) {
#pragma unroll
    for (int& fill : fills_) fill = kNothing;
    if (a.adds_zeros || (kAligned && a.border == Border::wrap)) return;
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
      int low = is_copied ? from : 0;
      if (a.border == Border::wrap) low = k < left ? 2 : 0;
      if (k < filled_) fills_[i] = (element - origin) << 16 | low;
    }
  }

  /// For the row at `place`, which came from `pixels` on, unless it does not exist.
  __device__ __forceinline__ void fill(int place, const Byte* pixels, bool exists) const {
    if (filled_ == 0) return;
    Byte* const row = &at_address<Byte>(shared_address(place));
    if (kAligned || a_.border != Border::wrap) {
      fill_from(row, [&](int fill) { return row[fill & 0xffff]; });
    } else if (exists) {
      // The block at the far side has just brought them into L2.
      const Byte* const first = pixels - own_byte(0) - a_.row_elements;
      fill_from(row, [&](int fill) -> Byte {
        return fill < 0 ? 0 : __ldg(first + ((fill & 0xffff) * a_.row_elements + (fill >> 16)));
      });
    }
  }

 private:
  template <class Read>
  __device__ __forceinline__ void fill_from(Byte* row, Read read) const {
#pragma unroll
    for (int first = 0; first < kFills; first += kFillsAtOnce) {
      if (first * kWarpSize >= filled_) break;
      __syncwarp();
      Word pixels[kFillsAtOnce];
#pragma unroll
      for (int i = 0; i < kFillsAtOnce; ++i) pixels[i] = read(unhoistable(fills_[first + i]));
      __syncwarp();
#pragma unroll
      for (int i = 0; i < kFillsAtOnce; ++i) {
        const int to = unhoistable(fills_[first + i]) >> 16;
        if (to >= 0) row[to] = pixels[i];
      }
    }
  }

  const Arguments& a_;
  int filled_ = 0;
  /// Where each goes, in the high half, and where it comes from. To wrap round, that is 0 for a
  /// row's length to the left, or 2 for one to the right.
  int fills_[kFills];
};

}  // namespace stencils::rings
