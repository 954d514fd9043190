// From the runs of means to the image. They pass through shared memory, and leave it as the aligned
// vectors from the one that holds the strip's first element.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/own_image.cuh"
#include "library/box_mean/rings/arguments.cuh"
#include "library/device/addresses.cuh"

namespace stencils::rings {

/// A warp's rows lie a multiple of a vector apart, so all are shifted alike.
template <bool kAligned>
class Writer {
  static_assert(kRowWarps % kVectorBytes == 0);

 public:
  /// The whole warp calls it.
  __device__ __forceinline__ Writer(const Arguments& a, const Region& region, int warp)
      : a_(a), buffer_(uniform(a.plan.layout.means + warp * kMeanRowBytes + kVectorBytes)) {
    Byte* const first =
        own_output(a).row(region.row(min(warp, region.rows - 1))) + region.first_element;
    const int early = kAligned ? 0 : uniform(misalignment(first, kVectorBytes));
    shift_ = kAligned ? 0 : kVectorBytes - 1 - early;
    begin_ = region.first_element - early;
    last_ = uniform(min(a.plan.strip_elements, a.row_elements - begin_) - kVectorBytes);
    vectors_ = first - early;
    step_ = uniform(region.direction * static_cast<int>(a.out.pitch));
    // Half of the lanes serve each end of the row, which may cut a vector.
    const int lane = static_cast<int>(threadIdx.x);
    const int byte = (lane < kVectorBytes ? lane : a.row_elements + lane - kWarpSize) - begin_;
    byte_ = unhoistable(byte < a.plan.strip_elements ? byte : -1);
  }

  /// To the row that lies `rows` after the warp's first. The whole warp calls it.
  __device__ __forceinline__ void write(const Word (&means)[kRunWords], int lane, int rows) const {
    const Word after = kAligned ? 0 : __shfl_down_sync(kAllLanes, means[0], 1);
    Word* const run = in_shared<Word>(buffer_ + lane * kRun - (shift_ & -kWordBytes));
#pragma unroll
    for (int i = 0; i < kRunWords; ++i) {
      run[i] = __funnelshift_r(means[i], i + 1 < kRunWords ? means[i + 1] : after, 8 * shift_);
    }
    __syncwarp();
    Byte* const to = row_after(vectors_, rows, step_);
    const int own = lane * kVectorBytes;
    const int room = last_ - own;
    uint4 vectors[kPieces] = {};
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      const bool is_in_buffer = (piece + 1) * kPieceBytes <= kMostMeans;
      if (is_in_buffer || piece * kPieceBytes <= room) {
        vectors[piece] = *in_shared<uint4>(buffer_ + piece * kPieceBytes + own);
      }
    }
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      store_if(piece * kPieceBytes <= room && (kAligned || piece != 0 || own >= -begin_),
               at_byte<uint4>(to + own, piece * kPieceBytes), vectors[piece]);
    }
    if (!kAligned && byte_ >= 0) to[byte_] = *in_shared<Byte>(buffer_ + byte_);
  }

 private:
  const Arguments& a_;
  int buffer_;
  int shift_ = 0;
  /// The row's element at which the strip's first vector starts, and that vector in the first row.
  int begin_ = 0;
  Byte* vectors_ = nullptr;
  int step_ = 0;
  /// From that to the last whole vector, and to a single byte that this lane writes, if any.
  int last_ = 0;
  int byte_ = -1;
};

}  // namespace stencils::rings
