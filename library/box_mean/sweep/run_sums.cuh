// A warp's running sum along a row of the integer tile, a run for each lane at a time.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/runs/sums.cuh"
#include "library/box_mean/sweep/block.cuh"

namespace stencils::sweep {

template <class T, int kChannels, class Sum>
class RunSums {
 public:
  /// The window starts empty, left of the tile, and every sum holds `bias`.
  __device__ __forceinline__ RunSums(const Arguments<T>& a, int row, Sum bias)
      : a_(a), row_(at_byte<uint4>(shared_at<Word>(0), row * a.integer.row_bytes)) {
#pragma unroll
    for (Sum& carry : carries_) carry = bias;
  }

  /// The warp's lanes have consecutive `slot`s, which go on from those of the call before.
  __device__ __forceinline__ void next(int slot, runs::Run<T>& changes, Sum (&bases)[kChannels]) {
    const int phase = a_.x.radius * kChannels;
    if (kChannels % 2 != 0 && (phase & 1) != 0) {
      (phase & 2) != 0 ? add_changes<3>(slot, changes) : add_changes<1>(slot, changes);
    } else {
      kChannels != 4 && (phase & 2) != 0 ? add_changes<2>(slot, changes)
                                         : add_changes<0>(slot, changes);
    }
    Sum own[kChannels];
    Sum sums[kChannels];
#pragma unroll
    for (int j = 0; j < kChannels; ++j) {
      own[j] = runs::total_change<T, kChannels, Sum>(changes, j);
      sums[j] = own[j] + (threadIdx.x % kWarpSize == 0 ? carries_[j] : 0);
    }
    runs::scan<T>(sums);
#pragma unroll
    for (int j = 0; j < kChannels; ++j) {
      bases[j] = sums[j] - own[j];
      carries_[j] = __shfl_sync(kAllLanes, sums[(j + kRun<T>) % kChannels], kWarpSize - 1);
    }
  }

 private:
  template <int kPhase>
  __device__ __forceinline__ void add_changes(int slot, runs::Run<T>& changes) const {
    runs::add_changes<T, kChannels, kPhase, (-kPhase - kChannels) & 3>(
        row_, a_.integer.entering, a_.integer.leaving, slot, changes);
  }

  const Arguments<T>& a_;
  const uint4* row_;
  Sum carries_[kChannels];
};

}  // namespace stencils::sweep
