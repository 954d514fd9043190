#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/panels/arguments.cuh"
#include "library/box_mean/words.cuh"

namespace stencils::panels {

/// Division by one window's count, in one instruction or two.
template <class T>
class Divisor {
 public:
  Divisor() = default;

  __device__ __forceinline__ Divisor(int width, int height, Rounding /*rounding*/)
      : per_count_(width * height) {}

  [[nodiscard]] __device__ __forceinline__ float divide(float sum, Word /*bias*/) const {
    return per_count_.times(sum);
  }

 private:
  Reciprocal per_count_;
};

/// Whether the excess of a multiplier that is rounded up, times the largest sum of 16-bit pixels,
/// stays short of the next quotient for every window.
constexpr bool multipliers_are_exact() {
  constexpr std::uint64_t kOne = std::uint64_t{1} << 32;
  for (std::uint64_t width = 1; width <= 2 * kLargestRadius + 1; ++width) {
    for (std::uint64_t height = 1; height <= width; ++height) {
      const std::uint64_t count = width * height;
      if ((count - kOne % count) % count * (count << 16) >= kOne) return false;
    }
  }
  return true;
}

template <>
class Divisor<std::uint16_t> {
  static_assert(multipliers_are_exact());

 public:
  Divisor() = default;

  /// For a count of 1 the multiplier falls just short, which the bias makes up for.
  __device__ __forceinline__ Divisor(int width, int height, Rounding rounding) {
    const std::uint32_t count = width * height;
    bias_ = count == 1 ? 1 : rounding_term(count, rounding);
    multiplier_ = ~0U / count + (count == 1 ? 0 : 1);
  }

  [[nodiscard]] __device__ __forceinline__ std::uint32_t divide(std::uint32_t sum,
                                                                Word /*bias*/) const {
    return __umulhi(sum + bias_, multiplier_);
  }

 private:
  std::uint32_t bias_ = 0;
  std::uint32_t multiplier_ = 0;
};

/// The quotient is in the second byte.
template <>
class Divisor<std::uint8_t> {
 public:
  Divisor() = default;

  __device__ __forceinline__ Divisor(int width, int height, Rounding /*rounding*/)
      : per_count_(per_byte_width(width) * per_byte_height(height)) {}

  [[nodiscard]] __device__ __forceinline__ std::uint32_t divide(std::uint32_t sum,
                                                                Word bias) const {
    return scale_down(sum, per_count_, bias);
  }

 private:
  float per_count_ = 0;
};

template <class T>
struct alignas(kVectorBytes) RunDivisors {
  Divisor<T> of[kRun];
};

/// Where the divisors lie for a `kind` of run whose windows miss so many rows.
template <class T>
__device__ __forceinline__ int place_of_divisors(const Arguments<T>& a, int missing, int kind) {
  static_assert(kKindsOfRun * sizeof(RunDivisors<T>) <= kDivisorPitch);
  return a.plan.layout.divisors + missing * kDivisorPitch + kind * int{sizeof(RunDivisors<T>)};
}

/// The whole block calls it.
template <class T>
__device__ __forceinline__ void fill_divisors(const Arguments<T>& a) {
  constexpr int kInRow = kKindsOfRun * kRun;
  const int runs = ceil_div(a.x.size, kRun);
#pragma unroll 1
  for (int i = static_cast<int>(threadIdx.x); i < (a.y.radius + 1) * kInRow; i += blockDim.x) {
    const int missing = i / kInRow;
    const int kind = i % kInRow / kRun;
    const int run = kind < 2 ? kind : max(runs - kKindsOfRun + kind, 0);
    const int width = a.x.count(min(run * kRun + i % kRun, a.x.size - 1));
    in_shared<RunDivisors<T>>(place_of_divisors(a, missing, kind))->of[i % kRun] =
        Divisor<T>(width, a.highest_window - missing, a.rounding);
  }
}

/// Those of a segment, which are read only where they change.
template <class T>
class DivisorsOfRuns {
 public:
  /// From the pixel `x` of the row `y` on.
  __device__ __forceinline__ DivisorsOfRuns(const Arguments<T>& a, int x, int y)
      : bias_(a.byte_bias) {
    const int first = shared_address(place_of_divisors(a, a.highest_window - a.y.count(y), 0));
    inside_ = first + kBytes;
    cut_ = first + a.next_cut_kind * kBytes;
    counted_ = first + max(x - a.x_of_first_kind, -kFar) * (kBytes / kRun);
    next_ = x == 0 ? first + a.first_kind * kBytes : later();
  }

  /// Call it before each run.
  __device__ __forceinline__ void advance() {
    if (next_ != loaded_) own_ = at_address<RunDivisors<T>>(next_);
    loaded_ = next_;
    counted_ += kBytes;
    next_ = later();
  }

  __device__ __forceinline__ void divide(NarrowSum<T> (&sums)[kRun]) const {
#pragma unroll
    for (int i = 0; i < kRun; ++i) sums[i] = own_.of[i].divide(sums[i], bias_);
  }

 private:
  static constexpr int kBytes = sizeof(RunDivisors<T>);
  /// More pixels than a segment has.
  static constexpr int kFar = 1 << 20;

  [[nodiscard]] __device__ __forceinline__ int later() const {
    return counted_ < cut_ ? inside_ : counted_;
  }

  Word bias_;
  /// The addresses of the kind that most runs are, of that which a run would be if the kinds went
  /// on before the last two, and of those to be read and last read.
  int inside_ = 0;
  int cut_ = 0;
  int counted_ = 0;
  int next_ = 0;
  int loaded_ = 0;
  RunDivisors<T> own_;
};

}  // namespace stencils::panels
