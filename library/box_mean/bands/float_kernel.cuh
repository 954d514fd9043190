// Floats: a band is one chunk high, and a block walks along it, a column for each thread a step.
// With the new column sums turned round in shared memory, each thread then takes a chunk of one
// row and one channel. Its windows are the end of a chunk that leaves, the totals of those between,
// and the start of its own.
//
//     ring of column sums   | leaving |tail| total | total | total | own chunk |
//     first window           ======================================= =
//     last window                   = ============================== ==========
//
// The ring is as long as a window and a step. Where that is too much shared memory, it keeps only
// the totals and the tails, and the leaving columns are summed from the image again.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/bands/arguments.cuh"
#include "library/box_mean/bands/float_columns.cuh"
#include "library/box_mean/bands/table.cuh"
#include "library/box_mean/float_run.cuh"
#include "library/box_mean/window_sums.cuh"
#include "library/device/async_copy.cuh"
#include "library/device/launch.cuh"

namespace stencils::bands {

template <class T, int kChannels>
class FloatRows {
  /// The elements of a chunk of pixels.
  static constexpr int kSpan = kChunk * kChannels;
  static constexpr int kPixelStride = kChannels * kColumnStride;

 public:
  __device__ __forceinline__ FloatRows(const Arguments<T>& a, int top)
      : a_(a), top_(top), layout_(a.plan, kChannels) {}

  /// The ring's column at which the thread's chunk of pixels starts, in a step at `position`.
  [[nodiscard]] static __device__ __forceinline__ int chunk_start(int position) {
    return position + static_cast<int>(threadIdx.x / kSpan * kSpan);
  }

  /// A place in the ring, from one that is up to a round too low.
  [[nodiscard]] __device__ __forceinline__ int in_ring(int column) const {
    return column < 0 ? column + a_.plan.columns : column;
  }

  /// Reads the thread's chunk from the columns at `newest`, and leaves in the rings at `position`
  /// its total and that of its tail: the pixels that complete a middle.
  __device__ __forceinline__ void total(int newest, int position, float (&entering)[kChunk]) const {
    const float* const own = row_of(chunk_start(newest));
#pragma unroll
    for (int i = 0; i < kChunk; ++i) entering[i] = own[i * kPixelStride];
    const auto [sum, tail] = totals_of<End::back>(entering, unhoistable(2 * a_.x.radius % kChunk));
    shared_at<float>(layout_.totals + position)[threadIdx.x] = sum;
    shared_at<float>(layout_.tails + position)[threadIdx.x] = tail;
  }

  /// Replaces the chunk at column `leaving` with the means of the outputs from `element` on.
  __device__ __forceinline__ void make_means(int leaving, int position, int element,
                                             const float (&entering)[kChunk]) const {
    const float between = middle(position);
    float* const own = row_of(leaving);
    float sums[kChunk];
#pragma unroll
    for (int i = 0; i < kChunk; ++i) sums[i] = own[i * kPixelStride];
    long_window_sums(sums, between, entering);

    const int x = static_cast<int>(static_cast<unsigned>(chunk_start(element)) / kChannels);
    const int count_y =
        a_.y.count(min(top_ + static_cast<int>(threadIdx.x % kChunk), a_.y.size - 1));
    divide_run(sums, a_.x, x, !a_.x.all_full(x, x + kChunk - 1), count_y);
#pragma unroll
    for (int i = 0; i < kChunk; ++i) own[i * kPixelStride] = sums[i];
  }

  /// Writes the thread's column of those means to the image.
  template <Attempt kAttempt>
  __device__ __forceinline__ void store(int leaving, int element, Watch& watch) const {
    const float* const means =
        shared_at<float>((leaving + static_cast<int>(threadIdx.x % kSpan)) * kColumnStride);
    store_means<kAttempt, kChunk>(means, a_.y.size - top_, a_.out.row(top_) + element + threadIdx.x,
                                  a_.out.pitch * int{sizeof(T)}, watch);
  }

 private:
  /// The thread's row and channel of the chunk that starts at `column`.
  static __device__ __forceinline__ float* row_of(int column) {
    const unsigned channel = threadIdx.x / kChunk % kChannels;
    return shared_at<float>(column * kColumnStride) + channel * kColumnStride +
           threadIdx.x % kChunk;
  }

  /// The sum of what lies between the leaving chunk and the thread's own.
  [[nodiscard]] __device__ __forceinline__ float middle(int position) const {
    const int whole = 2 * a_.x.radius / kChunk - 1;
    const int own = position + static_cast<int>(threadIdx.x);
    const int oldest = in_ring(own - whole * kSpan);
    const int before_end = min(whole, ceil_div(a_.plan.columns - oldest, kSpan));
    const float* const totals = shared_at<float>(layout_.totals);
    const auto read = [](const float* total) { return *total; };
    return shared_at<float>(layout_.tails)[in_ring(oldest - kSpan)] +
           strided_total(totals + oldest, before_end, kSpan, read) +
           strided_total(totals + threadIdx.x % kSpan, whole - before_end, kSpan, read);
  }

  const Arguments<T>& a_;
  int top_;
  FloatLayout layout_;
};

/// Consecutive blocks take bands whose entering rows are the next one's leaving rows, so that L2
/// serves one of the two reads. The last few may be past the image.
__device__ __forceinline__ int band_of_block(const Plan& plan) {
  const unsigned chain_length = ceil_div(plan.bands, plan.chain_step);
  return static_cast<int>(blockIdx.x % chain_length * plan.chain_step + blockIdx.x / chain_length);
}

template <class T, int kChannels, bool kKeepsColumns, Attempt kAttempt>
__device__ __forceinline__ Watch blur_band(const Arguments<T>& a, int band) {
  const Plan& plan = a.plan;
  const int first = static_cast<int>(blockIdx.y) * plan.strip_elements;
  const int end = min(first + plan.strip_elements, a.x.size * kChannels);
  const int reach = a.x.radius * kChannels;
  const int thread = static_cast<int>(threadIdx.x);
  const int width = plan.threads;
  const FloatColumns<T, kChannels, kAttempt> columns(a, band);
  const FloatRows<T, kChannels> rows(a, band * kChunk);
  const auto load_entering = [&](int element, LoadedColumn<T, kAttempt>& column) {
    const int output = element + thread;
    columns.load(output + reach, output >= first - 2 * reach && output < end, column);
  };

  // The steps before `first` only fill the window.
  int element = first + width - plan.columns;
  Watch watch;
  LoadedColumn<T, kAttempt> loaded;
  load_entering(element, loaded);
#pragma unroll 1
  for (int position = 0; element < end; element += width) {
    const int newest = kKeepsColumns ? position : 0;
    loaded.sum_to(shared_at<float>((newest + thread) * kColumnStride),
                  kKeepsColumns && newest + thread < kChunk * kChannels,
                  shared_at<float>((plan.columns + thread) * kColumnStride));
    if (!kKeepsColumns && element >= first) {
      columns.load(element + thread - reach, true, loaded);
      loaded.sum_to(shared_at<float>((width + thread) * kColumnStride));
    }
    // The next step's loads are in flight while this one sums across.
    load_entering(element + width, loaded);
    __syncthreads();
    float entering[kChunk];
    rows.total(newest, position, entering);
    __syncthreads();
    if (element >= first) {
      const int leaving = kKeepsColumns ? rows.in_ring(rows.chunk_start(position) - 2 * reach)
                                        : rows.chunk_start(width);
      rows.make_means(leaving, position, element, entering);
      __syncthreads();
      if (element + thread < end) rows.template store<kAttempt>(leaving, element, watch);
      // Without the ring, a thread overwrites only the column that it has just read.
      if constexpr (kKeepsColumns) __syncthreads();
    }
    position = position + width == plan.columns ? 0 : position + width;
  }
  return watch;
}

template <class T, int kChannels, bool kKeepsColumns>
__global__ void __launch_bounds__(kMaxThreads, 1)
    blur_float_bands(const __grid_constant__ Arguments<T> all) {
  wait_for_previous_kernel();
  const Arguments<T> a = own_image(all);
  const int band = band_of_block(a.plan);
  if (band >= a.plan.bands) return;
  [[maybe_unused]] const Watch watch =
      blur_band<T, kChannels, kKeepsColumns, Attempt::first>(a, band);
  if constexpr (kCanOverflow<T>) {
    if (__syncthreads_or(watch.is_alarmed()) != 0) {
      blur_band<T, kChannels, kKeepsColumns, Attempt::shrunk>(a, band);
    }
  }
}

}  // namespace stencils::bands
