// Floats whose window's rows stay in shared memory, so that each is read from the image once. They
// are summed along the rows first, which leaves the ring with no halo to hold.
//
//     loaders    image -> tile -> sums along the rows -> ring
//     the rest                                           ring -> sums down the columns -> image
//
// The two work side by side, a step apart. Wide windows need no tile (bare_filling.cuh).
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/sweep/block.cuh"
#include "library/device/barriers.cuh"

namespace stencils::sweep {

/// The barriers. The first that tells of a filled ring comes before any step, and with a tile each
/// also tells the loaders that the next step's is written.
inline constexpr int kRingIsRead = 1;
inline constexpr int kRingIsFilled = 2;

/// A place in a ring whose columns each hold the window's rows and a step's, side by side.
template <class T, int kChannels>
class Ring {
  static constexpr int kStep = kRows<float>;

 public:
  __device__ __forceinline__ Ring(const Arguments<T>& a, int column)
      : a_(a),
        column_(shared_at<float>(a.plan.shared.ring) +
                place_of_column<kChannels>(column, a.plan.strip_elements, stride())) {}

  /// Odd, so that there are no bank conflicts.
  [[nodiscard]] __device__ __forceinline__ int stride() const { return a_.plan.ring_rows + 1; }
  [[nodiscard]] __device__ __forceinline__ float* entering() const { return column_ + next_; }

  [[nodiscard]] __device__ __forceinline__ int entering_row() const { return next_; }

  /// While the window fills, the `leaving` rows may be any.
  __device__ __forceinline__ void read(float (&entering)[kStep], float (&leaving)[kStep]) {
    const int size = a_.plan.ring_rows;
    const int first = next_ - a_.lag_y + (next_ < a_.lag_y ? size : 0);
#pragma unroll
    for (int i = 0; i < kStep; ++i) entering[i] = column_[next_ + i];
    const float* const rows = column_ + first;
    if (first + kStep <= size) {
#pragma unroll
      for (int i = 0; i < kStep; ++i) leaving[i] = rows[i];
    } else {
      // Once in a round they run on past the end. Volatile keeps the two cases apart, which would
      // otherwise both choose an address for each row.
      const volatile float* const wrapped = rows;
#pragma unroll
      for (int i = 0; i < kStep; ++i) leaving[i] = wrapped[i < size - first ? i : i - size];
    }
    move_on();
  }

  __device__ __forceinline__ void move_on() {
    next_ = next_ + kStep == a_.plan.ring_rows ? 0 : next_ + kStep;
  }

 private:
  const Arguments<T>& a_;
  float* column_;
  int next_ = 0;
};

/// The offset of the first step. Those before 0 only fill the window.
template <class T>
__device__ __forceinline__ int first_offset(const Arguments<T>& a) {
  return kRows<T> - a.plan.ring_rows;
}

}  // namespace stencils::sweep
