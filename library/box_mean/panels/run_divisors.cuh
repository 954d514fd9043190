// Which divisors each run of a row takes.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <type_traits>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/panels/arguments.cuh"
#include "library/box_mean/panels/divisor.cuh"
#include "library/box_mean/words.cuh"

namespace stencils::panels {

/// For an `index` that counts through the windows of all kinds of run.
constexpr int window_width(const NearAxis& x, int index) {
  const int kind = index / kRun;
  const int run = kind < 2 ? kind : std::max(ceil_div(x.size, kRun) - kKindsOfRun + kind, 0);
  return x.count(std::min(run * kRun + index % kRun, x.size - 1));
}

template <class T>
struct alignas(kVectorBytes) RunDivisors {
  Divisor<T> of[kRun];
};

/// Where the divisors lie for windows that miss so many rows.
template <class T>
__device__ __forceinline__ int place_of_divisors(const Arguments<T>& a, int missing) {
  static_assert(kWidths * sizeof(Divisor<T>) <= kDivisorPitch);
  return a.plan.layout.divisors + missing * kDivisorPitch;
}

/// The whole block calls it.
template <class T>
__device__ __forceinline__ void fill_divisors(const Arguments<T>& a) {
#pragma unroll 1
  for (int i = static_cast<int>(threadIdx.x); i < (a.y.radius + 1) * kWidths; i += blockDim.x) {
    const int missing = i / kWidths;
    in_shared<Divisor<T>>(place_of_divisors(a, missing))[i % kWidths] =
        Divisor<T>(window_width(a.x, i % kWidths), a.highest_window - missing, a.rounding);
  }
}

/// Those of a run in the row `y`, from that table.
template <class T>
class RowDivisors {
 public:
  __device__ __forceinline__ RowDivisors(const Arguments<T>& a, int y)
      : first_(shared_address(place_of_divisors(a, a.highest_window - a.y.count(y)))) {}

  /// For the windows from that of `window_width`'s `index` on.
  __device__ __forceinline__ void read(int index) {
    own_ = at_address<RunDivisors<T>>(first_ + index * int{sizeof(Divisor<T>)});
  }

  __device__ __forceinline__ void divide(NarrowSum<T> (&sums)[kRun]) const {
#pragma unroll
    for (int i = 0; i < kRun; ++i) sums[i] = own_.of[i].divide(sums[i]);
  }

 private:
  int first_;
  RunDivisors<T> own_;
};

/// Bytes are limited by shared memory, and have no table there. The quotient of one is in the
/// second byte, and those of a pair are in the first two.
template <class T>
class ByteDivisors {
 public:
  __device__ __forceinline__ ByteDivisors(const Arguments<T>& a, int y)
      : a_(a), per_height_(per_byte_height(a.y.count(y))) {}

  __device__ __forceinline__ void read(int index) {
    const auto* const per_width = at_byte<float2>(a_.per_width, index * int{sizeof(float)});
#pragma unroll
    for (int i = 0; i < kRun; i += 2) {
      const float2 pair = per_width[i / 2];
      own_[i] = pair.x * per_height_;
      own_[i + 1] = pair.y * per_height_;
    }
  }

  __device__ __forceinline__ void divide(Word (&sums)[kRun]) const {
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      const auto mean = [&](Word sum) { return scale_down(sum, own_[i], a_.byte_bias); };
      sums[i] = sizeof(T) == 1 ? mean(sums[i])
                               : __byte_perm(mean(sums[i] & 0xffff), mean(sums[i] >> 16), 0x51);
    }
  }

 private:
  const Arguments<T>& a_;
  float per_height_;
  float own_[kRun];
};

/// Those of a segment, which are read only where they change.
template <class Format, class T = typename Format::Pixel,
          class Row = std::conditional_t<Format::kOfBytes, ByteDivisors<T>, RowDivisors<T>>>
class DivisorsOfRuns : public Row {
 public:
  /// For the first run, from the pixel `x` of the row `y` on.
  __device__ __forceinline__ DivisorsOfRuns(const Arguments<T>& a, int x, int y)
      : Row(a, y), a_(a) {
    int index = 0;
    if (x >= a.end_of_left_cut) index = x < a.start_of_right_cut ? kRun : x - a.x_of_first_kind;
    this->read(index);
  }

  /// Call it after the first run, which started at `x`.
  __device__ __forceinline__ void leave_first(int x) {
    if (x < a_.end_of_left_cut) this->read(kRun);
  }

  /// Call it before each later run.
  __device__ __forceinline__ void enter(int x) {
    if (x >= a_.start_of_right_cut) this->read(x - a_.x_of_first_kind);
  }

 private:
  const Arguments<T>& a_;
};

}  // namespace stencils::panels
