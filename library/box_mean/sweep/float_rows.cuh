// The second half of a step, for floats. The means go back through the tile, so that the stores
// coalesce.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/float_run.cuh"
#include "library/box_mean/overflow.cuh"
#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/sweep/float_runs.cuh"
#include "library/box_mean/sweep/tile_layout.hpp"
#include "library/box_mean/window_sums.cuh"

namespace stencils::sweep {

template <class T, int kChannels, Attempt kAttempt>
class FloatRows {
  static constexpr int kLength = kRun<float>;
  static constexpr int kHeight = kRows<float>;

 public:
  __device__ __forceinline__ FloatRows(const Arguments<T>& a, const Region& region)
      : a_(a),
        region_(region),
        run_(a, region),
        first_x_((region.first_element + run_.element()) / kChannels) {
    const bool is_full = a.x.all_full(first_x_, first_x_ + kLength - 1);
    cut_short_ = __any_sync(kAllLanes, run_.has_output() && !is_full) != 0;
  }

  /// From the tile's column sums to the image. The whole block calls it.
  __device__ __forceinline__ void step(int offset) {
    float sums[kLength];
    __syncthreads();
    run_.total(sums);
    __syncthreads();
    if (run_.has_output()) {
      const float middle = run_.middle();
      float entering[kLength];
      run_.read_entering(entering);
      chunk_window_sums(sums, middle, entering, a_.x.radius);
      const int y = region_.row(min(offset + run_.row(), region_.rows - 1));
      divide_run(sums, a_.x, first_x_, cut_short_, a_.y.count(y));
    }
    __syncthreads();
    if (run_.has_output()) run_.write_back(sums);
    __syncthreads();
    if (static_cast<int>(threadIdx.x) < region_.elements) store_column(offset);
  }

  [[nodiscard]] __device__ __forceinline__ Watch watch() const { return watch_; }

 private:
  /// The column that a thread reads here is the one that it overwrites next, so no barrier follows.
  __device__ __forceinline__ void store_column(int offset) {
    const unsigned column = unhoistable(threadIdx.x);
    const float* const means = tile_column<kChannels>(a_, column);
    store_means<kAttempt, kHeight>(
        means, region_.rows - offset,
        own_output(a_).row(region_.row(offset)) + region_.first_element + column,
        region_.direction * a_.out.pitch * int{sizeof(T)}, watch_);
  }

  const Arguments<T>& a_;
  const Region& region_;
  FloatRun<T, kChannels> run_;
  int first_x_;
  /// Whether the left or right edge cuts a window in this warp.
  bool cut_short_;
  Watch watch_;
};

}  // namespace stencils::sweep
