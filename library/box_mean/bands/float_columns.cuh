// The column sums of a band of floats: from the chunk of rows that leave its windows, the chunk
// that enter them, and the table's sum of the rows between.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/bands/arguments.cuh"
#include "library/box_mean/window_sums.cuh"
#include "library/box_mean/words.cuh"

namespace stencils::bands {

/// A chunk of rows, through the border.
class RowChunk {
 public:
  __device__ __forceinline__ RowChunk(const Arguments<float>& a, int first) : a_(a), first_(first) {
    const int last = first + kChunk - 1;
    const int size = a.y.size;
    const std::int64_t pitch_bytes = a.in.pitch * kWordBytes;
    is_straight_ = (first < 0) == (last < 0) && (first < size) == (last < size) &&
                   last < size + a.y.radius && is_short_step(pitch_bytes);
    row_ = a.y.source(first);
    step_ = static_cast<int>((a.y.source(first + 1) - row_) * pitch_bytes);
  }

  /// Zeros if there is no such `element`.
  __device__ __forceinline__ void load(int element, float (&values)[kChunk]) const {
    if (element >= 0 && is_straight_ && row_ >= 0) {
      const float* const top = a_.in.row(row_) + element;
      const int step = unhoistable(step_);
#pragma unroll
      for (int i = 0; i < kChunk; ++i) values[i] = __ldg(row_after(top, i, step));
      return;
    }
#pragma unroll
    for (float& value : values) value = 0;
    if (element < 0 || is_straight_) return;
    const int first = unhoistable(first_);
#pragma unroll
    for (int i = 0; i < kChunk; ++i) {
      const int row = a_.y.source_if_reached(first + i);
      if (row >= 0) values[i] = __ldg(a_.in.row(row) + element);
    }
  }

 private:
  const Arguments<float>& a_;
  int first_;
  /// Whether its rows lie `step_` bytes apart from the image's `row_` on, or all add nothing.
  bool is_straight_;
  int row_;
  int step_;
};

/// A column's values as they arrive. Nothing touches them until they are summed.
struct LoadedColumn {
  float leaving[kChunk];
  float middle;
  float entering[kChunk];

  /// Writes the column's sums to shared memory, and keeps them in `leaving`.
  __device__ __forceinline__ void sum_to(float* column) {
    long_window_sums(leaving, middle, entering);
    copy_to(column);
  }

  __device__ __forceinline__ void copy_to(float* column) const {
#pragma unroll
    for (int i = 0; i < kChunk; ++i) column[i] = leaving[i];
  }
};

template <int kChannels>
class FloatColumns {
 public:
  __device__ __forceinline__ FloatColumns(const Arguments<float>& a, int band)
      : a_(a),
        band_(band),
        leaving_(a, band * kChunk - a.y.radius),
        entering_(a, band * kChunk + a.y.radius) {}

  /// `element` may lie in the border. A column that is not `needed` is zero.
  __device__ __forceinline__ void load(int element, bool needed, LoadedColumn& column) const {
    const int source = needed ? source_element<kChannels>(a_.x, element) : kNoSource;
    column.middle = source >= 0 ? __ldg(a_.starts(band_) + source) : 0;
    leaving_.load(source, column.leaving);
    entering_.load(source, column.entering);
  }

 private:
  const Arguments<float>& a_;
  int band_;
  RowChunk leaving_;
  RowChunk entering_;
};

}  // namespace stencils::bands
