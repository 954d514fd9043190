// Finite means of floats whose sum is not finite, at the price of one addition a pixel.
//
// A kernel sums as if nothing could overflow, and watches its means. Where one is not finite, it
// works again on pixels that are shrunk by a power of two, and replaces only such means. The others
// must stay, as shrinking wipes out the smallest values.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/pixel_types.hpp"
#include "library/device/addresses.cuh"
#include "stencils/image_view.hpp"

namespace stencils {

enum class Attempt : std::uint8_t { first, shrunk };

/// Leaves room for the sum of any window that the kernels with float sums take.
inline constexpr float kShrink = 0x1p-32F;

__device__ __forceinline__ bool is_finite(float value) {
  return fabsf(value) <= FLT_MAX;
}

/// Undoes `kShrink`. Only rounding can have carried a finite mean past the largest float.
__device__ __forceinline__ float grown(float mean) {
  constexpr float kLargest = FLT_MAX * kShrink;
  return (is_finite(mean) ? fmaxf(fminf(mean, kLargest), -kLargest) : mean) * (1 / kShrink);
}

/// Tells whether a mean was not finite. A false alarm costs only time.
class Watch {
 public:
  __device__ __forceinline__ void see(float mean) { total_ += mean; }
  [[nodiscard]] __device__ __forceinline__ bool is_alarmed() const { return !is_finite(total_); }

 private:
  float total_ = 0;
};

/// Whether the mean that this thread has stored at `pixel` is finite.
template <class T>
__device__ __forceinline__ bool holds_finite(const T* pixel) {
  // Volatile, so that it stays behind a store that is written in assembly.
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint16_t>;
  const Bits bits = *reinterpret_cast<const volatile Bits*>(pixel);
  return is_finite(detail::same_bits<T>(bits));
}

template <Attempt kAttempt, class T>
__device__ __forceinline__ void store_mean(float mean, T* pixel, Watch& watch) {
  if constexpr (kAttempt == Attempt::first) {
    watch.see(mean);
    *pixel = static_cast<T>(mean);
  } else if (!holds_finite(pixel)) {
    *pixel = static_cast<T>(grown(mean));
  }
}

/// Writes a column of `rows` means, up to `kHeight`, to pixels that lie `step` bytes apart.
template <Attempt kAttempt, int kHeight, class T>
__device__ __forceinline__ void store_means(const float* means, int rows, T* out, std::int64_t step,
                                            Watch& watch) {
  if (kAttempt == Attempt::first && rows >= kHeight) {
    float values[kHeight];
#pragma unroll
    for (int i = 0; i < kHeight; ++i) values[i] = means[i];
#pragma unroll
    for (const float mean : values) store_mean<kAttempt>(mean, take_row(out, step), watch);
    return;
  }
#pragma unroll 1
  for (int i = 0; i < min(rows, kHeight); ++i) {
    store_mean<kAttempt>(means[i], take_row(out, step), watch);
  }
}

/// The second attempt for a small window: the `mean` of one element of the `image`, by a plain
/// loop. A NaN ends it early, so regions without data cost little.
template <bool kUncut = true, class T>
__device__ __forceinline__ void mend_mean(T* mean, const ImageView<const T>& image,
                                          const NearAxis& across, const NearAxis& down, int element,
                                          int y) {
  if (holds_finite(mean)) return;
  const int channels = image.channels;
  const int x = element / channels;
  float sum = 0;
#pragma unroll 1
  for (int dy = -down.radius; dy <= down.radius; ++dy) {
    const int row = kUncut ? down.far_source(y + dy) : down.source(y + dy);
#pragma unroll 1
    for (int dx = -across.radius; row >= 0 && dx <= across.radius; ++dx) {
      const int column = kUncut ? across.far_source(x + dx) : across.source(x + dx);
      if (column >= 0) sum += image.row(row)[element + (column - x) * channels] * kShrink;
      if (std::isnan(sum)) return;
    }
  }
  *mean = static_cast<T>(grown(Reciprocal(across.count(x) * down.count(y)).times(sum)));
}

/// The same in place. `a` has the job's `in`, `out`, `x` and `y`.
template <bool kUncut = false, class Arguments>
__device__ __forceinline__ void mend_pixel(const Arguments& a, int element, int y) {
  mend_mean<kUncut>(a.out.row(y) + element, a.in, a.x, a.y, element, y);
}

}  // namespace stencils
