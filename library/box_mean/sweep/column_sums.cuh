// The first half of a step: each thread sums its word's columns down the window, into the tile.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/sweep/tile_layout.hpp"
#include "library/box_mean/window_sums.cuh"

namespace stencils::sweep {

/// Integers: a running sum.
template <class T>
class ColumnSums {
 public:
  __device__ __forceinline__ explicit ColumnSums(const Arguments<T>& a)
      : row_bytes_(a.integer.row_bytes) {
    const runs::TileLayout tile = integer_tile(kRun<T>, static_cast<int>(blockDim.x));
    own_ = shared_at<uint4>(0) + tile.quad(static_cast<int>(threadIdx.x) * kQuads);
    plane_stride_ = tile.plane_stride();
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < kRows<T> * tile.planes * tile.padding();
         i += static_cast<int>(blockDim.x)) {
      shared_at<uint4>(0)[i / tile.padding() * tile.plane_stride() + i % tile.padding()] = {};
    }
  }

  /// Takes in rows that come before the first output.
  __device__ __forceinline__ void warm_up(const uint2 (&some)[kRows<T>],
                                          const uint2 (&others)[kRows<T>]) {
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) add(some[i], Second::add, others[i]);
  }

  __device__ __forceinline__ void step(const uint2 (&entering)[kRows<T>],
                                       const uint2 (&leaving)[kRows<T>]) {
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) {
      add(entering[i], Second::subtract, leaving[i]);
#pragma unroll
      for (int q = 0; q < kQuads; ++q) {
        const std::uint32_t* const sums = sums_ + 4 * q;
        *at_byte<uint4>(own_ + q * plane_stride_, i * row_bytes_) = {sums[0], sums[1], sums[2],
                                                                     sums[3]};
      }
    }
  }

 private:
  static constexpr int kQuads = kPacket<T> / 4;

  __device__ __forceinline__ void add(uint2 first, Second operation, uint2 second) {
    add_pixels<T>(sums_, first.x, operation, second.x);
    add_pixels<T>(sums_ + kPerWord<T>, first.y, operation, second.y);
  }

  std::uint32_t sums_[kPacket<T>] = {};
  uint4* own_;
  int plane_stride_;
  int row_bytes_;
};

/// Floats: the rows between the leaving and the entering chunk are some whole chunks, whose totals
/// wait in a queue, and the start of one more.
template <class T>
  requires kIsFloat<T>
class ColumnSums<T> {
  static constexpr int kChunk = kRows<float>;

 public:
  /// For the block's last threads, from `first` on.
  __device__ __forceinline__ explicit ColumnSums(const Arguments<T>& a, int first = 0)
      : a_(a),
        queue_(shared_at<float>(a.plan.shared.queue) +
               (threadIdx.x - first) * a.plan.shared.queue_stride) {
#pragma unroll 1
    for (int i = queue_length(); i < a.plan.shared.queue_stride; ++i) queue_[i] = kEmptySum<float>;
  }

  /// The first rows complete the open chunk, and the others start the next.
  __device__ __forceinline__ void warm_up(const float (&entering)[kChunk]) {
    float completed = entering[0] + entering[1];
    float started = kEmptySum<float>;
#pragma unroll
    for (int i = 2; i < kChunk; i += 2) {
      const float pair = entering[i] + entering[i + 1];
      if (i < completing_) {
        completed += pair;
      } else {
        started += pair;
      }
    }
    const float total = unhoistable(open_ + completed);
    if (queue_length() != 0) queue_[oldest_] = total;
    oldest_ = oldest_ + 1 >= queue_length() ? 0 : oldest_ + 1;
    open_ = started;
  }

  /// The sum of the rows between the leaving chunk and the next to enter.
  template <int kAtOnce = 2>
  [[nodiscard]] __device__ __forceinline__ float middle() const {
    float sum = open_;
#pragma unroll 1
    for (int first = 0; first < queue_length(); first += kAtOnce * kVectorWords) {
      float4 totals[kAtOnce] = {};
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        const int own = first + i * kVectorWords;
        if (i == 0 || own < queue_length()) totals[i] = *at_byte<float4>(queue_ + own, 0);
      }
#pragma unroll
      for (const float4& some : totals) sum += (some.x + some.y) + (some.z + some.w);
    }
    return sum;
  }

  /// The sums replace `leaving`.
  __device__ __forceinline__ void step(const float (&entering)[kChunk], float (&leaving)[kChunk]) {
    const float between = middle();
    warm_up(entering);
    chunk_window_sums(leaving, between, entering, a_.y.radius);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ unsigned lag() const { return a_.lag_y; }
  [[nodiscard]] __device__ __forceinline__ int queue_length() const {
    return static_cast<int>(lag() / kChunk) - 1;
  }

  const Arguments<T>& a_;
  float* queue_;
  /// A shuffle hides that it is the same for all lanes, as such tests take two instructions.
  int completing_ = __shfl_xor_sync(kAllLanes, kChunk - static_cast<int>(lag() % kChunk), 1);
  int oldest_ = 0;
  float open_ = 0;
};

}  // namespace stencils::sweep
