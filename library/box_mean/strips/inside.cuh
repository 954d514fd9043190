// The inside of the image, where no window crosses an edge.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/overflow.cuh"
#include "library/box_mean/strips/row_access.cuh"
#include "library/box_mean/strips/shared_columns.cuh"
#include "library/box_mean/strips/strip.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::strips {

/// One thread's strip: its vector in the first row of each image, and the bytes to the next row.
template <class T>
struct Strip {
  const T* in;
  T* out;
  std::int64_t in_step;
  std::int64_t out_step;
  bool stores;
};

/// Floats: `kRows + 2 * radius` rows stay in registers, and are summed down the columns. Nothing is
/// subtracted.
template <class Shape, class T>
__device__ __forceinline__ Watch blur_float_strip(Strip<T> strip) {
  constexpr int kRows = Shape::kBatch;
  constexpr int kRadius = Shape::kRadiusDown;
  constexpr int kElements = Shape::kElements;
  const auto* row = at_byte<T>(strip.in, -kRadius * strip.in_step);
  float columns[kElements][kRows + 2 * kRadius];
#pragma unroll
  for (int i = 0; i < kRows + 2 * kRadius; ++i) {
    LoadedRow<Shape> loaded;
    loaded.load(take_row(row, strip.in_step));
    Word words[kVectorWords];
    loaded.read(words);
#pragma unroll
    for (int j = 0; j < kElements; ++j) columns[j][i] = pixel_in<T>(words, j);
  }

  float sums[kElements][kRows];
#pragma unroll
  for (int j = 0; j < kElements; ++j) fixed_window_sums<kRadius, 1>(columns[j], sums[j]);

  const Reciprocal per_pixel((2 * Shape::kRadius + 1) * (2 * kRadius + 1));
  Watch watch;
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    float windows[kElements];
#pragma unroll
    for (int j = 0; j < kElements; ++j) windows[j] = sums[j][i];
    add_shared_floats<Shape>(windows);
#pragma unroll
    for (float& window : windows) {
      window = per_pixel.times(window);
      watch.see(window);
    }
    Word words[kVectorWords];
#pragma unroll
    for (int j = 0; j < kVectorWords; ++j) words[j] = pack_floats<T>(windows + j * kPerWord<T>);
    if constexpr (Shape::kLeadIn != 0) skip_lead_in<Shape>(words);
    store_vector<Shape>(take_row(strip.out, strip.out_step), words, strip.stores);
  }
  return watch;
}

/// The running sums of the columns that a thread loads.
template <class Shape>
class ColumnSums {
  using T = typename Shape::Pixel;
  using Divide = DividerFor<Shape>;

 public:
  __device__ __forceinline__ void add(LoadedRow<Shape>& first, Second operation,
                                      LoadedRow<Shape>& second) {
    Word first_words[kVectorWords];
    Word second_words[kVectorWords];
    first.read(first_words);
    second.read(second_words);
#pragma unroll
    for (int i = 0; i < kVectorWords; ++i) {
      add_pixels<T>(sums_ + i * kPerWord<T>, first_words[i], operation, second_words[i]);
    }
  }

  /// Adds the `count` rows from `next` on, an even number, or as many as two batches hold.
  __device__ __forceinline__ void warm_up(const T*& next, std::int64_t step, int count) {
    LoadedRow<Shape> loaded[2 * Shape::kBatch];
#pragma unroll
    for (int i = 0; i < 2 * Shape::kBatch; ++i) {
      if (i < count) loaded[i].load(take_row(next, step));
    }
#pragma unroll
    for (int i = 0; i < 2 * Shape::kBatch; i += 2) {
      if (i < count) add(loaded[i], Second::add, loaded[i + 1]);
    }
  }

  /// Slides a window along the columns and packs the means.
  __device__ __forceinline__ void means(const Arguments<T>& a, Word (&words)[kVectorWords]) const {
    std::uint32_t windows[Shape::kElements];
    shared_window_sums<Shape>(sums_, a.bias, windows);
#pragma unroll
    for (std::uint32_t& window : windows) window = Divide::divide(window, a.multiplier);
    pack_vector<T, Divide::kByte>(windows, words);
    if constexpr (Shape::kLeadIn != 0) skip_lead_in<Shape>(words);
  }

 private:
  std::uint32_t sums_[Shape::kElements] = {};
};

/// Integers: running sums are exact, so each row adds the one that enters and subtracts the one
/// that leaves. `kBatch` rows are loaded before the first is used.
template <class Shape, class T>
__device__ __forceinline__ void blur_integer_strip(Strip<T> strip, int rows,
                                                   const Arguments<T>& a) {
  constexpr int kBatch = Shape::kBatch;
  const T* next_leaving = at_byte<T>(strip.in, -a.y.radius * strip.in_step);
  const T* next_entering = next_leaving;
  // The registers hold too few rows to hide the wait for memory.
  const T* ahead = at_byte<T>(strip.in, a.y.radius * strip.in_step);
#pragma unroll 1
  for (int left = a.prefetches ? rows : 0; left > 0; left -= kBatch) {
#pragma unroll
    for (int i = 0; i < kBatch; ++i) prefetch(take_row(ahead, strip.in_step));
  }
  ColumnSums<Shape> columns;
  if (a.y.radius == Shape::kRadiusDown) {
#pragma unroll
    for (int left = 2 * Shape::kRadiusDown; left > 0; left -= 2 * kBatch) {
      columns.warm_up(next_entering, strip.in_step, left);
    }
  } else {
#pragma unroll 1
    for (int left = 2 * a.y.radius; left > 0; left -= 2 * kBatch) {
      columns.warm_up(next_entering, strip.in_step, left);
    }
  }

#pragma unroll 1
  for (int done = 0; done < rows; done += kBatch) {
    LoadedRow<Shape> entering[kBatch];
    LoadedRow<Shape> leaving[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) entering[i].load(take_row(next_entering, strip.in_step));
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      leaving[i].load(take_row(next_leaving, done == 0 && i == 0 ? 0 : strip.in_step));
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      // Nothing leaves before the first window.
      columns.add(entering[i], done == 0 && i == 0 ? Second::ignore : Second::subtract, leaving[i]);
      Word words[kVectorWords];
      columns.means(a, words);
      store_vector<Shape>(take_row(strip.out, strip.out_step), words, strip.stores);
    }
  }
}

}  // namespace stencils::strips
