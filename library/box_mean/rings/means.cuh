// From a run's sums to its means.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"

namespace stencils::rings {

/// A run's sums are made in several chains of additions, so that none waits for the one before: a
/// chain for each channel, or for each half of a single one.
template <int kChannels>
inline constexpr int kChains = kChannels == 1 ? 2 : kChannels;

template <class Shape>
constexpr int chain_of(int window) {
  return Shape::kChannels == 1 ? window / (Shape::kRun / kChains<1>) : window % Shape::kChannels;
}

/// Among the block's means. Spare lanes repeat the last run.
template <class Shape>
__device__ __forceinline__ int first_of_run(const Arguments& a, int lane) {
  return min(lane, a.plan.layout.runs - 1) * Shape::kRun;
}

template <class Shape>
class Means {
  static constexpr int kChannels = Shape::kChannels;
  static constexpr int kRun = Shape::kRun;

 public:
  /// All row warps together make the tables for the windows that an edge cuts.
  __device__ __forceinline__ Means(const Arguments& a, const Region& region, int warp) : a_(a) {
    const int lane = static_cast<int>(threadIdx.x);
    const int start = region.first_element - a.plan.layout.lead + first_of_run<Shape>(a, lane);
    const auto x_of = [&](int i) { return min(max(start + i, 0) / kChannels, a.x.size - 1); };
    const bool is_cut = lane < a.plan.layout.runs && start < a.row_elements &&
                        !a.x.all_full(x_of(0), x_of(kRun - 1));
    const unsigned cut_lanes = __ballot_sync(kAllLanes, is_cut);
    has_table_ = cut_lanes != 0;
    const int table = a.plan.layout.factors;
    own_ = unhoistable(is_cut ? table + __popc(cut_lanes >> lane >> 1) * kRun * kWordBytes : 0);
    a.division.with_kind([&](const auto& kind) {
#pragma unroll 1
      for (int i = warp; has_table_ && i < kRun; i += kRowWarps) {
        if (is_cut) in_shared<Word>(own_)[i] = kind.factor(a.x.count(x_of(i)) * a.y.full_count());
      }
      const int missing = warp * kWarpSize + lane;
      if (a.border == Border::valid && missing <= a.y.radius) {
        in_shared<Word>(a.plan.layout.ratios)[missing] =
            kind.ratio(a.y.full_count(), a.y.full_count() - missing);
      }
    });
  }

  /// For the row that lies `y` from the image's top or bottom.
  __device__ __forceinline__ void divide(const Word (&bases)[kChains<kChannels>],
                                         const Word* changes, int y,
                                         Word (&means)[Shape::kRunWords]) const {
    const int missing = a_.y.full_count() - a_.y.count(y);
    a_.division.with_kind([&]<class Kind>(const Kind& kind) {
      const Word ratio =
          missing == 0 ? +Kind::kSame : in_shared<Word>(a_.plan.layout.ratios)[missing];
      if (!has_table_) {
        const Word factor = Kind::scaled(a_.division.full_factor(), ratio);
        divide_each<false, Kind::kByte>(means, [&](int i, Word /*own*/) {
          return kind.divide(bases[chain_of<Shape>(i)], changes[i], factor);
        });
      } else if (missing == 0) {
        divide_each<true, Kind::kByte>(means, [&](int i, Word own) {
          return kind.divide(0, bases[chain_of<Shape>(i)] + changes[i], own);
        });
      } else {
        divide_each<true, Kind::kByte>(means, [&](int i, Word own) {
          return kind.divide(0, bases[chain_of<Shape>(i)] + changes[i], Kind::scaled(own, ratio));
        });
      }
    });
  }

 private:
  /// `divide` takes a window's index, and its factor in the table.
  template <bool kReadsTable, int kByte, class Divide>
  __device__ __forceinline__ void divide_each(Word (&means)[Shape::kRunWords],
                                              Divide divide) const {
    const Word full = a_.division.full_factor();
    // With a single one, each read that starts early would first copy it.
    constexpr int kInFlight = 3;
    uint4 factors[kInFlight];
#pragma unroll
    for (uint4& own : factors) own = {full, full, full, full};
    const int table = unhoistable(own_);
#pragma unroll
    for (int i = 0; i < kRun; i += kQuad) {
      uint4& own = factors[i / kQuad % kInFlight];
      if (kReadsTable) read_if(table != 0, in_shared<uint4>(table) + i / kQuad, own);
      const Word quotients[] = {divide(i, own.x), divide(i + 1, own.y), divide(i + 2, own.z),
                                divide(i + 3, own.w)};
      means[i / kQuad] = pack<Byte, kByte>(quotients);
    }
  }

  const Arguments& a_;
  bool has_table_ = false;
  /// Where the factors of this lane's run lie in shared memory, or 0 if no edge cuts it.
  int own_ = 0;
};

}  // namespace stencils::rings
