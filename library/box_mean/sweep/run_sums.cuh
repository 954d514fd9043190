// A warp's running sum along a row of the integer tile. Each lane adds up the changes over a run of
// outputs, and a scan across the lanes tells it the sum that they start from.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/sweep/block.cuh"

namespace stencils::sweep {

template <class T, int kChannels, class Sum>
class RunSums {
  static constexpr int kLength = kRun<T>;

 public:
  using Run = std::uint32_t[kLength];

  /// The window starts empty, left of the tile, and every sum holds `bias`.
  __device__ __forceinline__ RunSums(const Arguments<T>& a, int row, Sum bias)
      : a_(a), row_(at_byte<uint4>(shared_at<Word>(0), row * a.integer.row_bytes)) {
#pragma unroll
    for (Sum& carry : carries_) carry = bias;
  }

  /// The sum of output `i` of the lane's run is `bases[i % kChannels] + widen(changes[i])`. The
  /// warp's lanes have consecutive `slot`s, which go on from those of the call before.
  __device__ __forceinline__ void next(int slot, Run& changes, Sum (&bases)[kChannels]) {
    // Where the runs start within their quads must be a constant, so there is a branch for each.
    const int phase = a_.x.radius * kChannels;
    if (kChannels % 2 != 0 && (phase & 1) != 0) {
      (phase & 2) != 0 ? add_changes<3>(slot, changes) : add_changes<1>(slot, changes);
    } else {
      kChannels != 4 && (phase & 2) != 0 ? add_changes<2>(slot, changes)
                                         : add_changes<0>(slot, changes);
    }
    scan(changes, bases);
  }

  /// A change may be negative, which matters once it is widened.
  static __device__ __forceinline__ Sum widen(std::uint32_t change) {
    return static_cast<Sum>(static_cast<std::int32_t>(change));
  }

 private:
  /// The quads that hold a run, which starts within the first of them.
  __device__ __forceinline__ void read(const RunSource& source, int slot,
                                       std::uint32_t (&sums)[kLength + 4]) const {
    constexpr int kPlanes = kLength / 4;
#pragma unroll
    for (int j = 0; j <= kPlanes; ++j) {
      const uint4 quad = at_byte<uint4>(row_ + slot, source.offsets[j % kPlanes])[j / kPlanes];
      sums[4 * j] = quad.x;
      sums[4 * j + 1] = quad.y;
      sums[4 * j + 2] = quad.z;
      sums[4 * j + 3] = quad.w;
    }
  }

  template <int kPhase>
  __device__ __forceinline__ void add_changes(int slot, Run& changes) const {
    constexpr int kLeavingPhase = (-kPhase - kChannels) & 3;
    std::uint32_t entering[kLength + 4];
    std::uint32_t leaving[kLength + 4];
    read(a_.integer.entering, a_.integer.entering.slot + slot, entering);
    // Further left the row is zero too, but two slots are all that is stored of it.
    read(a_.integer.leaving, max(a_.integer.leaving.slot + slot, -2), leaving);
#pragma unroll
    for (int i = 0; i < kLength; ++i) {
      changes[i] = (i < kChannels ? 0 : changes[i - kChannels]) + entering[i + kPhase] -
                   leaving[i + kLeavingPhase];
    }
  }

  /// Index `j` stands for the channel of the run's element `j`, which with three channels differs
  /// from lane to lane.
  __device__ __forceinline__ void scan(const Run& changes, Sum (&bases)[kChannels]) {
    Sum own[kChannels];
    Sum sums[kChannels];
#pragma unroll
    for (int j = 0; j < kChannels; ++j) {
      own[j] = widen(changes[j + (kLength - 1 - j) / kChannels * kChannels]);
      sums[j] = own[j] + (threadIdx.x % kWarpSize == 0 ? carries_[j] : 0);
    }
#pragma unroll
    for (int distance = 1; distance < kWarpSize; distance *= 2) {
      Sum before[kChannels];
#pragma unroll
      for (int j = 0; j < kChannels; ++j) before[j] = sums[(j + distance * kLength) % kChannels];
#pragma unroll
      for (int j = 0; j < kChannels; ++j) sums[j] = add_from_below(sums[j], before[j], distance);
    }
#pragma unroll
    for (int j = 0; j < kChannels; ++j) {
      bases[j] = sums[j] - own[j];
      carries_[j] = __shfl_sync(kAllLanes, sums[(j + kLength) % kChannels], kWarpSize - 1);
    }
  }

  const Arguments<T>& a_;
  const uint4* row_;
  Sum carries_[kChannels];
};

}  // namespace stencils::sweep
