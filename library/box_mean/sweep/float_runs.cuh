// Sums along the rows of a tile of floats. Each thread takes a run of pixels in one row and one
// channel, and sums across by chunks.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/float_run.cuh"
#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/sweep/tile_layout.hpp"

namespace stencils::sweep {

template <int kChannels, class T>
__device__ __forceinline__ float* tile_column(const Arguments<T>& a, unsigned column, int row = 0) {
  return shared_at<float>(place_of_column<kChannels>(column, a.plan.loaders, kFloatColumnStride) +
                          row);
}

template <class T, int kChannels>
class FloatRun {
  static constexpr int kHeight = kRows<float>;
  static constexpr int kPixelStride = kPixelColumns<kChannels> * kFloatColumnStride;

 public:
  static constexpr int kLength = kRun<float>;

  /// With three channels the last few loaders have none, and repeat another.
  __device__ __forceinline__ FloatRun(const Arguments<T>& a, const Region& region) : a_(a) {
    // The runs of a channel are neighbours, which keeps the two halves of a warp in different
    // banks.
    const int index = static_cast<int>(threadIdx.x / kHeight);
    const int runs = a.plan.loaders / kHeight / kChannels;
    const int run = kChannels == 1 ? index : index % runs;
    const int channel = kChannels == 1 ? 0 : index / runs;
    element_ = run * kLength * kChannels + channel;
    own_ = tile_column<kChannels>(a, element_, row());
    has_output_ = channel < kChannels && element_ < region.elements;
  }

  static __device__ __forceinline__ int row() { return static_cast<int>(threadIdx.x % kHeight); }
  /// The run's first, in the region.
  [[nodiscard]] __device__ __forceinline__ int element() const { return element_; }
  [[nodiscard]] __device__ __forceinline__ bool has_output() const { return has_output_; }

  /// Reads the run's `values`, and leaves their total and that of their head for other threads.
  __device__ __forceinline__ void total(float (&values)[kLength]) const {
    read(own_, values);
    const auto [sum, head] =
        totals_of<End::front>(values, unhoistable(static_cast<int>(lag() % kLength)));
    shared_at<float>(a_.plan.shared.totals)[threadIdx.x] = sum;
    shared_at<float>(a_.plan.shared.heads)[threadIdx.x] = head;
  }

  /// The run in which the windows that start in this one end, if they make output.
  __device__ __forceinline__ void read_entering(float (&entering)[kLength]) const {
    read(own_ + (has_output_ ? lag() * kPixelStride : 0), entering);
  }

  /// The sum of what lies between the two: whole runs and a head.
  [[nodiscard]] __device__ __forceinline__ float middle() const {
    constexpr int kAtOnce = 8;
    const float* totals = shared_at<float>(a_.plan.shared.totals) + threadIdx.x;
    const float* const heads = shared_at<float>(a_.plan.shared.heads) + threadIdx.x;
    const int whole = static_cast<int>(lag() / kLength);
    float sum = lag() % kLength != 0 ? heads[whole * kHeight] : 0;
#pragma unroll 1
    for (int left = whole - 1; left > 0; left -= kAtOnce, totals += kAtOnce * kHeight) {
      float some[kAtOnce];
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) some[i] = i < left ? totals[(i + 1) * kHeight] : 0;
#pragma unroll
      for (int i = 0; i < kAtOnce; i += 2) sum += some[i] + some[i + 1];
    }
    return sum;
  }

  __device__ __forceinline__ void write_back(const float (&values)[kLength]) const {
#pragma unroll
    for (int i = 0; i < kLength; ++i) own_[i * kPixelStride] = values[i];
  }

 private:
  [[nodiscard]] __device__ __forceinline__ unsigned lag() const {
    return chunk_lag(a_.x.radius, kLength);
  }

  static __device__ __forceinline__ void read(const float* first, float (&values)[kLength]) {
#pragma unroll
    for (int i = 0; i < kLength; ++i) values[i] = first[i * kPixelStride];
  }

  const Arguments<T>& a_;
  int element_;
  float* own_;
  bool has_output_;
};

/// Writes a step's `values` to the thread's column of the tile.
template <int kChannels, class T>
__device__ __forceinline__ void write_column(const Arguments<T>& a,
                                             const float (&values)[kRows<float>]) {
  float* const own = tile_column<kChannels>(a, unhoistable(threadIdx.x));
#pragma unroll
  for (int i = 0; i < kRows<float>; ++i) own[i] = values[i];
}

}  // namespace stencils::sweep
