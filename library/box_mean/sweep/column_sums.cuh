// The first half of a step: each thread sums its word's columns down the window, into the tile.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::sweep {

/// Integers: a running sum.
template <class T>
class ColumnSums {
 public:
  __device__ __forceinline__ explicit ColumnSums(const Arguments<T>& /*a*/) {}

  /// Takes in rows that come before the first output.
  __device__ __forceinline__ void warm_up(const Word (&entering)[kRows<T>]) {
#pragma unroll
    for (int i = 0; i < kRows<T>; i += 2)
      add_pixels<T>(sums_, entering[i], Second::add, entering[i + 1]);
  }

  __device__ __forceinline__ void step(const Word (&entering)[kRows<T>],
                                       const Word (&leaving)[kRows<T>], const Tile<T>& tile) {
    std::uint32_t* const own = tile.sums + threadIdx.x * kWordStride<T>;
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) {
      add_pixels<T>(sums_, entering[i], Second::subtract, leaving[i]);
#pragma unroll
      for (int k = 0; k < kPerWord<T>; ++k) own[k * tile.plane + i] = sums_[k];
    }
  }

 private:
  std::uint32_t sums_[kPerWord<T>] = {};
};

/// Floats: the rows between the leaving and the entering chunk are some whole chunks, whose totals
/// wait in a queue, and the start of one more.
template <>
class ColumnSums<float> {
  static constexpr int kChunk = kRows<float>;

 public:
  __device__ __forceinline__ explicit ColumnSums(const Arguments<float>& a)
      : radius_(a.y.radius),
        queue_length_(a.lag_y / kChunk - 1),
        completing_(kChunk - a.lag_y % kChunk),
        queue_(shared_at<float>(a.plan.shared.queue) + threadIdx.x) {}

  /// The first `completing_` rows end the open chunk, and the others start the next.
  __device__ __forceinline__ void warm_up(const Word (&entering)[kChunk]) {
    float completed = kEmptySum<float>;
    float started = kEmptySum<float>;
#pragma unroll
    for (int i = 0; i < kChunk; i += 2) {
      const float pair = __uint_as_float(entering[i]) + __uint_as_float(entering[i + 1]);
      if (i < completing_) {
        completed += pair;
      } else {
        started += pair;
      }
    }
    if (queue_length_ != 0) queue_[oldest_ * blockDim.x] = open_ + completed;
    oldest_ = oldest_ + 1 >= queue_length_ ? 0 : oldest_ + 1;
    open_ = started;
  }

  __device__ __forceinline__ void step(const Word (&entering)[kChunk],
                                       const Word (&leaving)[kChunk], const Tile<float>& tile) {
    const float middle = add_strided(open_, queue_, queue_length_, static_cast<int>(blockDim.x));
    warm_up(entering);
    float sums[kChunk];
    float values[kChunk];
#pragma unroll
    for (int i = 0; i < kChunk; ++i) {
      sums[i] = __uint_as_float(leaving[i]);
      values[i] = __uint_as_float(entering[i]);
    }
    chunk_window_sums(sums, middle, values, radius_);
    float* const own = tile.at(threadIdx.x);
#pragma unroll
    for (int i = 0; i < kChunk; ++i) own[i] = sums[i];
  }

 private:
  int radius_;
  int queue_length_;
  int completing_;
  float* queue_;
  int oldest_ = 0;
  float open_ = 0;
};

}  // namespace stencils::sweep
