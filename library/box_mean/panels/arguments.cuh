#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "library/box_mean/job.hpp"
#include "library/box_mean/near_axis.hpp"
#include "library/box_mean/panels/plan.hpp"
#include "library/box_mean/words.cuh"
#include "library/device/shared_address.cuh"

namespace stencils::panels {

using Byte = std::uint8_t;

/// Division of a small number by a constant, in one multiplication.
class Modulus {
 public:
  explicit constexpr Modulus(int divisor)
      : divisor_(divisor), multiplier_(ceil_div(1U << 31, divisor)) {}

  [[nodiscard]] constexpr int divisor() const { return divisor_; }

  struct Parts {
    int quotient;
    int rest;
  };

  /// The `value` times the divisor must be below 2^31.
  [[nodiscard]] __device__ __forceinline__ Parts split(int value) const {
    const auto quotient = static_cast<int>(__umulhi(2 * value, multiplier_));
    return {quotient, value - quotient * divisor_};
  }

 private:
  int divisor_;
  unsigned multiplier_;
};

/// Where a walk starts: its row of the panel, and its addresses in shared memory. That of the
/// column is in the row of zeros.
struct Walk {
  int row;
  int table;
  int column;
  int sums;
};

template <class T>
struct Arguments {
  ImageView<const T> in;
  ImageView<T> out;
  Batch batch;
  /// Just past the last element of the last image.
  const T* in_end;
  /// With the radii uncut.
  NearAxis x;
  NearAxis y;
  Rounding rounding;
  Border border;
  /// Whether the border adds nothing to a sum, and whether it repeats the pixels next to it.
  bool adds_zeros;
  bool folds;
  /// Whether the border to the sides is loaded, or else written into the tile. Zeros beside whole
  /// rows need neither.
  bool wraps_pieces;
  bool writes_border;
  /// What `byte_mean` adds to round.
  Word byte_bias;
  int highest_window;
  /// Where the row's last `kKindsOfRun` runs start.
  int x_of_first_kind;
  /// The runs between these are those whose windows no edge cuts.
  int end_of_left_cut;
  int start_of_right_cut;
  Plan plan;
  /// From a thread's walk to that of its next turn.
  Walk turn;
  Modulus walks_down;
  Modulus table_entries;
  Modulus rows;
  /// The most whole vectors in a row of a panel's means.
  Modulus out_vectors;
  /// For bytes, the factor for each `window_width`.
  alignas(float2) float per_width[kIsFloat<T> ? 1 : kWidths];

  [[nodiscard]] constexpr int in_pitch() const { return static_cast<int>(in.pitch * sizeof(T)); }
  [[nodiscard]] constexpr int out_pitch() const { return static_cast<int>(out.pitch * sizeof(T)); }
};

inline constexpr int kAnyChannels = 0;

/// What a kernel is compiled for.
template <class T, int kChannels, bool kPairedValue = false>
struct Format {
  using Pixel = T;
  static constexpr int kOwnChannels = channels_of_segment(sizeof(T), kChannels);
  static constexpr bool kOwnsPixels = kOwnChannels == kChannels;
  /// Whether a read takes two bytes, whose sums share a word.
  static constexpr bool kPaired = kPairedValue;
  static constexpr bool kOfBytes = sizeof(T) == 1 || kPaired;

  static constexpr int channels(const Arguments<T>& a) {
    return kChannels == kAnyChannels ? a.in.channels : kChannels;
  }
};

/// Calls `use` with the `radius` as a constant.
template <int kLeast = 0, int kCount = kLargestRadius + 1, class Use>
__device__ __forceinline__ void with_radius(int radius, Use use) {
  if constexpr (kCount == 1) {
    use(std::integral_constant<int, kLeast>{});
  } else if (radius < kLeast + kCount / 2) {
    with_radius<kLeast, kCount / 2>(radius, use);
  } else {
    with_radius<kLeast + kCount / 2, kCount - kCount / 2>(radius, use);
  }
}

}  // namespace stencils::panels
