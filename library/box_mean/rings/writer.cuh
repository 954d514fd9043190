// From the runs of means to the image. They pass through shared memory, and leave it as the aligned
// vectors from the one that holds the strip's first element.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/own_image.cuh"
#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/starts.cuh"
#include "library/device/addresses.cuh"

namespace stencils::rings {

/// A warp's rows lie a multiple of a vector apart, so all are shifted alike.
template <class Shape>
class Writer {
  static constexpr bool kAligned = Shape::kAligned;
  static constexpr int kRunWords = Shape::kRunWords;
  static constexpr int kPieces = ceil_div(Shape::kMostMeans, kPieceBytes);

  static_assert(kRowWarps % kVectorBytes == 0);

 public:
  __device__ __forceinline__ Writer(const Arguments& a, const Region& region, int warp)
      : step_(unhoistable(region.direction * static_cast<int>(a.out.pitch))) {
    const int lane = static_cast<int>(threadIdx.x);
    Byte* const first =
        own_output(a).row(region.row(min(warp, region.rows - 1))) + region.first_element;
    const int early = kAligned ? 0 : misalignment(first, kVectorBytes);
    const int shift = kAligned ? 0 : kVectorBytes - 1 - early;
    const int buffer =
        a.plan.layout.means + warp * Lanes{Shape::kRun}.mean_row_bytes() + kVectorBytes;
    run_ = Start::at(shared_address(buffer + lane * Shape::kRun - (shift & -kWordBytes)) +
                     shift % kWordBytes);
    own_ = shared_address(buffer + own_byte(0));
    to_ = pinned(first - early + own_byte(0));

    const int begin = region.first_element - early;
    const int end = min(a.plan.strip_elements, a.row_elements - begin);
    // Half of the lanes serve each end of the row, which may cut a vector.
    const int byte = (lane < kVectorBytes ? lane : a.row_elements + lane - kWarpSize) - begin;
    int duties = (byte - own_byte(0)) * (1 << kDutyBits);
    if (byte >= 0 && byte < a.plan.strip_elements) duties |= kByte;
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      if (own_byte(piece) >= -begin && own_byte(piece) + kVectorBytes <= end) duties |= 1 << piece;
    }
    duties_ = duties;
  }

  /// To the warp's next row. The whole warp calls it.
  __device__ __forceinline__ void write(const Word (&means)[kRunWords]) {
    const Word after = kAligned ? 0 : __shfl_down_sync(kAllLanes, means[0], 1);
    const Start run{unhoistable(run_.bits)};
#pragma unroll
    for (int i = 0; i < kRunWords; ++i) {
      const Word next = i + 1 < kRunWords ? means[i + 1] : after;
      at_address<Word>(run.word(), i) =
          kAligned ? means[i] : __funnelshift_r(means[i], next, run.bits);
    }
    __syncwarp();
    const int duties = unhoistable(duties_);
    uint4 vectors[kPieces] = {};
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      const bool is_in_buffer = (piece + 1) * kPieceBytes <= Shape::kMostMeans;
      if (is_in_buffer || (duties & 1 << piece) != 0) {
        vectors[piece] = at_address<uint4>(own_, piece * kWarpSize);
      }
    }
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      store_if((duties & 1 << piece) != 0, at_byte<uint4>(to_, piece * kPieceBytes),
               vectors[piece]);
    }
    if (!kAligned && (duties & kByte) != 0) {
      const int byte = duties >> kDutyBits;
      to_[byte] = at_address<Byte>(own_ + byte);
    }
    to_ = row_after(to_, kRowWarps, step_);
  }

 private:
  static constexpr int kByte = 1 << kPieces;
  static constexpr int kDutyBits = kPieces + 1;

  int step_;
  /// The word that this lane's run goes to, and by how much it is shifted down.
  Start run_{};
  /// Its first vector, in shared memory and in the image.
  int own_ = 0;
  Byte* to_ = nullptr;
  /// In one register, a bit for each vector that it stores and one for a single byte, below how far
  /// that lies from its first vector.
  int duties_ = 0;
};

}  // namespace stencils::rings
