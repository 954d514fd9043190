// A warp's running sum along a row of the integer tile. Each lane adds up the changes over a run of
// outputs, and a scan across the lanes tells it the sum that they start from.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/sweep/block.cuh"

namespace stencils::sweep {

/// A piece is a run for each lane. A warp does this many at once, to overlap their scans' latency.
inline constexpr int kPieces = 2;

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

  /// Output `i` of the lane's run in piece `p` has the sum
  /// `bases[p][i % kChannels] + widen(changes[p][i])`. The warp's lanes have consecutive `slot`s,
  /// which go on from those of the call before.
  __device__ __forceinline__ void next(int slot, Run (&changes)[kPieces],
                                       Sum (&bases)[kPieces][kChannels]) {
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
  __device__ __forceinline__ void add_changes(int slot, Run (&pieces)[kPieces]) const {
    constexpr int kLeavingPhase = (-kPhase - kChannels) & 3;
#pragma unroll
    for (Run& changes : pieces) {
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
      slot += kWarpSize;
    }
  }

  /// Index `j` stands for the channel of a run's element `j`. With three channels that differs from
  /// lane to lane: this is the index of the same channel `runs` runs earlier.
  static constexpr int earlier(int j, int runs) { return (j + runs * kLength) % kChannels; }

  static __device__ __forceinline__ Sum total(const Run& changes, int j) {
    return widen(changes[j + (kLength - 1 - j) / kChannels * kChannels]);
  }

  __device__ __forceinline__ void scan(const Run (&changes)[kPieces],
                                       Sum (&sums)[kPieces][kChannels]) {
#pragma unroll
    for (int i = 0; i < kPieces * kChannels; ++i) {
      sums[i / kChannels][i % kChannels] = total(changes[i / kChannels], i % kChannels);
    }
#pragma unroll
    for (int distance = 1; distance < kWarpSize; distance *= 2) {
#pragma unroll
      for (auto& piece : sums) {
        Sum before[kChannels];
#pragma unroll
        for (int j = 0; j < kChannels; ++j) before[j] = piece[earlier(j, distance)];
#pragma unroll
        for (int j = 0; j < kChannels; ++j)
          piece[j] = add_from_below(piece[j], before[j], distance);
      }
    }
#pragma unroll
    for (int p = 0; p < kPieces; ++p) {
      Sum carried[kChannels];
#pragma unroll
      for (int j = 0; j < kChannels; ++j) carried[j] = sums[p][j] + carry_for_lane(j);
#pragma unroll
      for (int j = 0; j < kChannels; ++j) {
        carries_[j] = __shfl_sync(kAllLanes, carried[earlier(j, 1)], kWarpSize - 1);
        sums[p][j] = carried[j] - total(changes[p], j);
      }
    }
  }

  [[nodiscard]] __device__ __forceinline__ Sum carry_for_lane(int j) const {
    Sum carry = carries_[j];
    if constexpr (kLength % kChannels != 0) {
      const unsigned lane = threadIdx.x % kWarpSize;
#pragma unroll
      for (int runs = 1; runs < kChannels; ++runs) {
        if (lane % kChannels == static_cast<unsigned>(runs)) carry = carries_[earlier(j, runs)];
      }
    }
    return carry;
  }

  const Arguments<T>& a_;
  const uint4* row_;
  /// The sums before the next piece, indexed as for its first lane.
  Sum carries_[kChannels];
};

}  // namespace stencils::sweep
