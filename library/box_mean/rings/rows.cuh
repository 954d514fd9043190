// From a tile's row to its means. Each lane follows the changes of the sum over a run of windows,
// and a scan across the lanes tells it the sum that they start from.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/barriers.cuh"
#include "library/box_mean/rings/means.cuh"
#include "library/box_mean/rings/rings.hpp"
#include "library/box_mean/rings/writer.cuh"

namespace stencils::rings {

template <class Shape>
class RunSums {
  static constexpr int kChannels = Shape::kChannels;
  static constexpr int kRun = Shape::kRun;
  static constexpr int kWords = (kRun + kQuad) / 2;

 public:
  /// For the row whose first mean's column lies at `place` in shared memory.
  __device__ __forceinline__ RunSums(const Arguments& a, int place, int lane) : a_(a) {
    // Its reads are best started early, but even channels lack the registers for that.
    if constexpr (kChannels % 2 != 0) start_first_window(place, lane);
    const Byte* const own = in_shared<Byte>(place + 2 * first_of_run<Shape>(a, lane));
    const int reach = a.reach;
    if (kChannels % 2 != 0 && (reach & 1) != 0) {
      (reach & 2) != 0 ? follow<3>(own) : follow<1>(own);
    } else {
      kChannels != 4 && (reach & 2) != 0 ? follow<2>(own) : follow<0>(own);
    }
    if constexpr (kChannels % 2 == 0) start_first_window(place, lane);
  }

  /// The sum of a window is the base of its chain plus its change. The whole warp calls it.
  __device__ __forceinline__ void find_bases(Word (&bases)[kChains<kChannels>]) const {
#pragma unroll
    for (int j = 0; j < kChannels; ++j) {
      Word own = 0;
#pragma unroll
      for (int chain = j; chain < kChains<kChannels>; chain += kChannels) own += totals_[chain];
      Word sum = own;
#pragma unroll
      for (int distance = 1; distance < kWarpSize; distance *= 2) {
        sum = add_from_below(sum, sum, distance);
      }
      bases[j] = sum - own + sum_in_warp(starts_[j]) * a_.division.weight();
    }
#pragma unroll
    for (int chain = kChannels; chain < kChains<kChannels>; ++chain) {
      bases[chain] = bases[chain - kChannels] + totals_[chain - kChannels];
    }
  }

  [[nodiscard]] __device__ __forceinline__ const Word* changes() const { return changes_; }

 private:
  /// The lane's share of the row's first window, without its last pixel.
  __device__ __forceinline__ void start_first_window(int place, int lane) {
    const auto* const own = in_shared<std::uint16_t>(place + 2 * (lane * kChannels - a_.reach));
#pragma unroll
    for (int x = 0; x < 2 * min(kLongestReach / kChannels, kLargestRadius); x += kWarpSize) {
      // Only now and then, so that several reads are in flight together.
      if (x % (4 * kWarpSize) == 2 * kWarpSize && x >= 2 * a_.x.radius) break;
#pragma unroll
      for (int j = 0; j < kChannels; ++j) {
        starts_[j] += x < 2 * a_.x.radius - lane ? own[x * kChannels + j] : 0;
      }
    }
  }

  /// The column sums of a run whose `first` lies at `kPhase` in its quad.
  template <int kPhase>
  static __device__ __forceinline__ void read(const Byte* first, Word (&words)[kWords]) {
    const auto* const quads = at_byte<uint2>(first, -2 * kPhase);
#pragma unroll
    for (int i = 0; i * kQuad < kRun + kPhase; ++i) {
      const uint2 quad = quads[i];
      words[2 * i] = quad.x;
      words[2 * i + 1] = quad.y;
    }
  }

  /// `kPhase` is the reach modulo a quad.
  template <int kPhase>
  __device__ __forceinline__ void follow(const Byte* own) {
    constexpr int kLeavingPhase = -kPhase & (kQuad - 1);
    Word entering[kWords];
    Word leaving[kWords];
    read<kPhase>(own + 2 * a_.reach, entering);
    read<kLeavingPhase>(own - 2 * a_.reach, leaving);
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      Word& total = totals_[chain_of<Shape>(i)];
      changes_[i] = a_.division.plus(total, entering, i + kPhase);
      total = a_.division.less(changes_[i], leaving, i + kLeavingPhase);
    }
  }

  const Arguments& a_;
  Word changes_[kRun];
  Word totals_[kChains<kChannels>] = {};
  Word starts_[kChannels] = {};
};

/// A warp takes a row of every other step. It reads it while the column warps work on the next
/// step, and has the one after that too to finish it.
template <class Shape>
__device__ __forceinline__ void make_rows(const Arguments& a, const Region& region, int warp) {
  const Layout& layout = a.plan.layout;
  const int turn = warp / kStepRows;
  const Means<Shape> means(a, region, warp);
  const int place =
      layout.tile_of(turn) + warp % kStepRows * layout.tile_row_bytes + 2 * a.plan.halo;
  Writer<Shape> writer(a, region, warp);
  wait_for_starts(a.plan);
  sit_out(-a.plan.warm_up_steps, 1 + turn);
  const int rounds = (region.rows - warp + kRowWarps - 1) / kRowWarps;
  const int steps_left = unhoistable(region.steps + kDrainingSteps - (1 + turn + 2 * rounds));
  const int behind = region.rows_behind(a.y.size);
  const int end = unhoistable(behind + region.rows);
#pragma unroll 1
  for (int y = behind + warp; y < end; y += kRowWarps) {
    wait_before(turn + 1);
    const RunSums<Shape> sums(a, place, own_lane());
    give_way_to(turn);
    Word bases[kChains<Shape::kChannels>];
    sums.find_bases(bases);
    Word run[Shape::kRunWords];
    means.divide(bases, sums.changes(), y, run);
    writer.write(run);
  }
  sit_out(1 + turn, 1 + turn + steps_left);
}

}  // namespace stencils::rings
