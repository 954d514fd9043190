// The column sums of a band of floats: from the chunk of rows that leave its windows, the chunk
// that enter them, and the table's sum of the rows between.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/bands/arguments.cuh"
#include "library/box_mean/window_sums.cuh"
#include "library/box_mean/words.cuh"

namespace stencils::bands {

/// A chunk of rows, through the border.
template <class T>
class RowChunk {
 public:
  __device__ __forceinline__ RowChunk(const Arguments<T>& a, int first) : a_(a), first_(first) {
    const int last = first + kChunk - 1;
    const int size = a.y.size;
    const std::int64_t pitch_bytes = a.in.pitch * int{sizeof(T)};
    is_straight_ = (first < 0) == (last < 0) && (first < size) == (last < size) &&
                   last < size + a.y.radius && is_short_step(pitch_bytes);
    row_ = a.y.source(first);
    step_ = static_cast<int>((a.y.source(first + 1) - row_) * pitch_bytes);
  }

  /// The bits of the pixels. Zeros if there is no such `element`.
  __device__ __forceinline__ void load(int element, Word (&values)[kChunk]) const {
    if (element >= 0 && is_straight_ && row_ >= 0) {
      const T* const top = a_.in.row(row_) + element;
      const int step = unhoistable(step_);
#pragma unroll
      for (int i = 0; i < kChunk; ++i) values[i] = bits_of(load_pixel(row_after(top, i, step)));
      return;
    }
#pragma unroll
    for (Word& value : values) value = 0;
    if (element < 0 || is_straight_) return;
    const int first = unhoistable(first_);
#pragma unroll
    for (int i = 0; i < kChunk; ++i) {
      const int row = a_.y.source_if_reached(first + i);
      if (row >= 0) values[i] = bits_of(load_pixel(a_.in.row(row) + element));
    }
  }

 private:
  const Arguments<T>& a_;
  int first_;
  /// Whether its rows lie `step_` bytes apart from the image's `row_` on, or all add nothing.
  bool is_straight_;
  int row_;
  int step_;
};

/// A column's values as they arrive. Nothing touches them until they are summed.
template <class T, Attempt kAttempt>
struct LoadedColumn {
  Word leaving[kChunk];
  float middle;
  Word entering[kChunk];

  /// Writes the column's sums to shared memory, and if need be to a `second` place.
  __device__ __forceinline__ void sum_to(float* column, bool twice = false,
                                         float* second = nullptr) const {
    constexpr float kScale = kAttempt == Attempt::first ? 1 : kShrink;
    float sums[kChunk];
    float added[kChunk];
#pragma unroll
    for (int i = 0; i < kChunk; ++i) {
      sums[i] = pixel_in<T>(leaving + i, 0) * kScale;
      added[i] = pixel_in<T>(entering + i, 0) * kScale;
    }
    long_window_sums(sums, middle, added);
#pragma unroll
    for (int i = 0; i < kChunk; ++i) column[i] = sums[i];
    if (!twice) return;
#pragma unroll
    for (int i = 0; i < kChunk; ++i) second[i] = sums[i];
  }
};

template <class T, int kChannels, Attempt kAttempt>
class FloatColumns {
 public:
  __device__ __forceinline__ FloatColumns(const Arguments<T>& a, int band)
      : a_(a),
        band_(band),
        leaving_(a, band * kChunk - a.y.radius),
        entering_(a, band * kChunk + a.y.radius) {}

  /// `element` may lie in the border. A column that is not `needed` is zero.
  __device__ __forceinline__ void load(int element, bool needed,
                                       LoadedColumn<T, kAttempt>& column) const {
    const int source = needed ? source_element<kChannels>(a_.x, element) : kNoSource;
    const float* const start = a_.starts(band_) + max(source, 0);
    column.middle = source >= 0 ? a_.template read<kAttempt>(start) : 0;
    leaving_.load(source, column.leaving);
    entering_.load(source, column.entering);
  }

 private:
  const Arguments<T>& a_;
  int band_;
  RowChunk<T> leaving_;
  RowChunk<T> entering_;
};

}  // namespace stencils::bands
