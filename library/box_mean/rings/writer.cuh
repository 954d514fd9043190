// From the runs of means to the image. They pass through shared memory, and leave it as the aligned
// vectors from the one that holds the strip's first element.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/own_image.cuh"
#include "library/box_mean/rings/arguments.cuh"
#include "library/device/addresses.cuh"

namespace stencils::rings {

template <bool kAligned>
class Writer {
 public:
  __device__ __forceinline__ Writer(const Arguments& a, const Region& region, int warp)
      : a_(a),
        first_(region.first_element),
        buffer_(a.plan.layout.means + warp * kMeanRowBytes + kVectorBytes) {}

  /// To the image's row `y`. The whole warp calls it.
  __device__ __forceinline__ void write(const Word (&means)[kRunWords], int lane, int y) const {
    Byte* const row = row_after(own_output(a_).data, y, static_cast<int>(a_.out.pitch));
    const int early = kAligned ? 0 : misalignment(row + first_, kVectorBytes);
    const int shift = kAligned ? 0 : kVectorBytes - 1 - early;
    const Word after = kAligned ? 0 : __shfl_down_sync(kAllLanes, means[0], 1);
    Word* const run = in_shared<Word>(buffer_ + lane * kRun - (shift & -kWordBytes));
#pragma unroll
    for (int i = 0; i < kRunWords; ++i) {
      run[i] = __funnelshift_r(means[i], i + 1 < kRunWords ? means[i + 1] : after, 8 * shift);
    }
    __syncwarp();
    const int begin = first_ - early;
    const int end = begin + a_.plan.strip_elements;
    const int own = begin + lane * kVectorBytes;
    const int room = min(end, a_.row_elements) - kVectorBytes - own;
    uint4 vectors[kPieces] = {};
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      const bool is_in_buffer = (piece + 1) * kPieceBytes <= kMostMeans;
      if (is_in_buffer || piece * kPieceBytes <= room) {
        vectors[piece] = *in_shared<uint4>(buffer_ + piece * kPieceBytes + lane * kVectorBytes);
      }
    }
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      store_if(piece * kPieceBytes <= room && (kAligned || piece != 0 || own >= 0),
               at_byte<uint4>(row + own, piece * kPieceBytes), vectors[piece]);
    }
    if constexpr (kAligned) return;
    // Half of the lanes serve each end of the row, which may cut a vector.
    const int element = lane < kVectorBytes ? lane : a_.row_elements + lane - kWarpSize;
    if (element >= begin && element < end)
      row[element] = *in_shared<Byte>(buffer_ + element - begin);
  }

 private:
  const Arguments& a_;
  int first_;
  int buffer_;
};

}  // namespace stencils::rings
