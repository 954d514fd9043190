// From the ring to the image, a thread for each column.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/overflow.cuh"
#include "library/box_mean/sweep/column_sums.cuh"
#include "library/box_mean/sweep/ring.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::sweep {

/// Divides and stores a column's sums, a step at a time.
template <class T, int kChannels, Attempt kAttempt>
class ColumnMeans {
  static constexpr int kStep = kRows<float>;

 public:
  __device__ __forceinline__ ColumnMeans(const Arguments<T>& a, const Region& region, int column)
      : a_(a),
        region_(region),
        count_x_(a.x.count((region.first_element + column) / kChannels)),
        per_pixel_(count_x_ * a.y.full_count()),
        next_(own_output(a).row(region.start_row) + region.first_element + column) {
    const int behind = rows_behind(a, region);
    const int margin = a.border == Border::valid ? a.y.radius : 0;
    first_full_ = uniform(max(margin - behind, 0));
    full_count_ = uniform(max(a.y.size - margin - behind - kStep + 1 - first_full_, 0));
  }

  __device__ __forceinline__ void store(int offset, float (&sums)[kStep]) {
    if (static_cast<unsigned>(offset - first_full_) < full_count_) {
#pragma unroll
      for (float& sum : sums) sum = per_pixel_.times(sum);
    } else {
#pragma unroll
      for (int i = 0; i < kStep; ++i) {
        sums[i] = Reciprocal(count_x_ * a_.y.count(region_.row(offset + i))).times(sums[i]);
      }
    }
    const std::int64_t step = region_.direction * a_.out.pitch * int{sizeof(T)};
    const int rows = region_.rows - offset;
    if (kAttempt == Attempt::first && rows >= kStep) {
#pragma unroll
      for (const float mean : sums) store_mean<kAttempt>(mean, take_row(next_, step), watch_);
      return;
    }
#pragma unroll
    for (int i = 0; i < kStep; ++i) {
      if (i >= rows) break;
      store_mean<kAttempt>(sums[i], take_row(next_, step), watch_);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Watch watch() const { return watch_; }

 private:
  const Arguments<T>& a_;
  const Region& region_;
  int count_x_;
  Reciprocal per_pixel_;
  T* next_;
  Watch watch_;
  /// The offsets of the steps in which no window is cut short at the top or the bottom.
  int first_full_;
  unsigned full_count_;
};

/// Has L2 fetch the region's own part of the coming rows, as the loaders alone are too few to keep
/// memory busy. Neighbouring columns take different rows.
template <class T>
class Prefetcher {
 public:
  /// How far it runs ahead of the step that leaves the ring.
  static constexpr int kSteps = 3;

  __device__ __forceinline__ Prefetcher(const Arguments<T>& a, const Region& region, int column)
      : step_(region.direction * a.in.pitch * kRows<T>) {
    const int behind = rows_behind(a, region);
    const int offset = first_offset(a) + kRows<T> + a.y.radius + column % kRows<T>;
    const int first = max(-behind, offset);
    const int end = min(a.y.size - behind, region.rows + a.y.radius);
    progress_ = offset - first;
    count_ = a.plan.prefetches ? max(end - first, 0) : 0;
    pixels_ = own_input(a).data;
    next_ = region.row(offset) * a.in.pitch + region.first_element + column;
#pragma unroll
    for (int i = 1; i < kSteps; ++i) fetch_step();
  }

  __device__ __forceinline__ void fetch_step() {
    if (static_cast<unsigned>(progress_) < count_) prefetch(pixels_ + next_);
    progress_ += kRows<T>;
    next_ += step_;
  }

 private:
  std::int64_t step_;
  const T* pixels_;
  std::int64_t next_;
  /// The next row, among the `count_` that the region takes from inside the image.
  int progress_;
  unsigned count_;
};

template <class T, int kChannels, Attempt kAttempt>
__device__ __forceinline__ Watch empty_ring(const Arguments<T>& a, const Region& region) {
  const int thread = static_cast<int>(threadIdx.x) - a.plan.fillers();
  const bool has_column = thread < region.elements;
  const int column = min(thread, region.elements - 1);
  ColumnSums<T> column_sums(a, a.plan.fillers());
  ColumnMeans<T, kChannels, kAttempt> means(a, region, column);
  Ring<T> ring(a, column);
  Prefetcher<T> prefetcher(a, region, column);
  __syncthreads();
  __syncthreads();
#pragma unroll 1
  for (int offset = first_offset(a); offset < region.rows; offset += kRows<T>) {
    float entering[kRows<T>];
    float sums[kRows<T>];
    __syncthreads();
    ring.read(entering, sums);
    const float middle = column_sums.middle();
    if (offset + kRows<T> < region.rows) __syncthreads();
    if (sizeof(T) == 4) prefetcher.fetch_step();
    column_sums.warm_up(entering);
    if (offset >= 0 && has_column) {
      chunk_window_sums(sums, middle, entering, a.y.radius);
      means.store(offset, sums);
    }
  }
  return means.watch();
}

}  // namespace stencils::sweep
