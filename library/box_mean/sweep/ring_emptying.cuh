// From the ring to the image, a thread for each column.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/interval.cuh"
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
        per_pixel_(count_x() * a.y.full_count()),
        origin_(own_output(a).row(region.start_row) + region.first_element + column),
        step_(unhoistable(static_cast<int>(region.direction * a.out.pitch * int{sizeof(T)}))) {
    const int behind = region.rows_behind(a.y.size);
    const int margin = a.border == Border::valid ? a.y.radius : 0;
    const int end = min(a.y.size - margin - behind, region.rows) - kStep + 1;
    const bool is_short = is_short_step(a.out.pitch * int{sizeof(T)});
    plain_ = uniform(from_to(max(margin - behind, 0), is_short ? end : 0));
  }

  __device__ __forceinline__ void store(int offset, float (&sums)[kStep]) {
    if (kAttempt == Attempt::first && plain_.holds(offset)) {
      const int step = unhoistable(step_);
      T* const first = pinned(row_after(origin_, offset, step));
#pragma unroll
      for (int i = 0; i < kStep; ++i) {
        store_mean<kAttempt>(per_pixel_.times(sums[i]), i == 0 ? first : row_after(first, i, step),
                             watch_);
      }
      return;
    }
    const std::int64_t step = region_.direction * a_.out.pitch * int{sizeof(T)};
    T* next = at_byte<T>(origin_, offset * step);
    const int width = count_x();
#pragma unroll
    for (int i = 0; i < kStep; ++i) {
      sums[i] = Reciprocal(width * a_.y.count(region_.row(offset + i))).times(sums[i]);
    }
#pragma unroll
    for (int i = 0; i < kStep; ++i) {
      if (offset + i >= region_.rows) break;
      store_mean<kAttempt>(sums[i], take_row(next, step), watch_);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Watch watch() const { return watch_; }

 private:
  /// Worked out anew, to spare a register.
  [[nodiscard]] __device__ __forceinline__ int count_x() const {
    const int column = static_cast<int>(unhoistable(threadIdx.x)) - a_.plan.loaders;
    return a_.x.count((region_.first_element + min(column, region_.elements - 1)) / kChannels);
  }

  const Arguments<T>& a_;
  const Region& region_;
  Reciprocal per_pixel_;
  /// The pixel at offset 0, and the bytes to the next.
  T* origin_;
  int step_;
  Watch watch_;
  /// The offsets of the whole steps in which no window is cut short at the top or the bottom.
  Interval plain_;
};

/// Has L2 fetch the region's own part of the coming rows, as the loaders alone are too few to keep
/// memory busy. Neighbouring columns take different rows.
template <class T>
class Prefetcher {
 public:
  /// How far it runs ahead of the step that leaves the ring.
  static constexpr int kSteps = 3;

  __device__ __forceinline__ Prefetcher(const Arguments<T>& a, const Region& region, int column)
      : step_(region.direction * a.in.pitch * kRows<T> * int{sizeof(T)}),
        beside_(find_beside(a, region, column) * int{sizeof(T)}) {
    const int behind = region.rows_behind(a.y.size);
    const int offset = first_offset(a) + kRows<T> + a.y.radius + column % kRows<T>;
    const int first = max(-behind, offset);
    const int end = min(a.y.size - behind, region.rows + a.y.radius);
    progress_ = offset - first;
    count_ = a.plan.prefetches ? max(end - first, 0) : 0;
    next_ = reinterpret_cast<std::uintptr_t>(own_input(a).data) +
            (region.row(offset) * a.in.pitch + region.first_element + column) * int{sizeof(T)};
#pragma unroll
    for (int i = 1; i < kSteps; ++i) fetch_step();
  }

  __device__ __forceinline__ void fetch_step() {
    if (static_cast<unsigned>(progress_) < count_) {
      const auto* const own =
          reinterpret_cast<const T*>(next_);  // NOLINT(performance-no-int-to-ptr)
      prefetch(own);
      if (const int beside = unhoistable(beside_); beside != 0) prefetch(at_byte<T>(own, beside));
    }
    progress_ += kRows<T>;
    next_ = unhoistable(next_ + step_);
  }

 private:
  /// The halo is fetched by the neighbour whose own part it is, unless that is in the other wave.
  /// Returns the elements from the `column` to its share of such a halo, or 0.
  static __device__ __forceinline__ int find_beside(const Arguments<T>& a, const Region& region,
                                                    int column) {
    const int width = a.plan.strip_elements;
    const int seam = a.plan.strips * width;
    const int reach = a.x.radius * a.in.channels + kRows<T>;
    if (region.first_element == seam) return column + reach >= width ? -width : 0;
    const bool exists = seam + column < a.x.size * a.in.channels;
    return region.first_element + width == seam && column < reach && exists ? width : 0;
  }

  std::int64_t step_;
  int beside_;
  /// A number, as it may lie outside the image.
  std::uintptr_t next_;
  /// The next row, among the `count_` that the region takes from inside the image.
  int progress_;
  unsigned count_;
};

template <class T, int kChannels, Route kRoute, Attempt kAttempt>
__device__ __forceinline__ Watch empty_ring(const Arguments<T>& a, const Region& region) {
  const int thread = static_cast<int>(threadIdx.x) - a.plan.loaders;
  const bool has_column = thread < region.elements;
  const int column = min(thread, region.elements - 1);
  ColumnSums<T> column_sums(a, a.plan.loaders);
  ColumnMeans<T, kChannels, kAttempt> means(a, region, column);
  Ring<T, kChannels> ring(a, column);
  Prefetcher<T> prefetcher(a, region, column);
  wait_at<kRingIsFilled>(a.plan.threads);
  pass<kRingIsRead>(a.plan.threads);
#pragma unroll 1
  for (int offset = first_offset(a); offset < region.rows; offset += kRows<T>) {
    float entering[kRows<T>];
    float sums[kRows<T>];
    const float middle = column_sums.template middle<4>();
    wait_at<kRingIsFilled>(a.plan.threads);
    ring.read(entering, sums);
    if (offset + kRows<T> < region.rows) pass<kRingIsRead>(a.plan.threads);
    if (sizeof(T) == 4) prefetcher.fetch_step();
    column_sums.warm_up(entering);
    if (offset >= 0 && has_column) {
      if constexpr (kRoute == Route::bare_ring) {
        long_window_sums(sums, middle, entering);
      } else {
        chunk_window_sums(sums, middle, entering, a.y.radius);
      }
      means.store(offset, sums);
    }
  }
  return means.watch();
}

}  // namespace stencils::sweep
