// From the tile to the means. A thread makes a run in each of a quad's rows. Two tables that the
// block makes once hold the border: which column stands at each position, and the divisors.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/overflow.cuh"
#include "library/box_mean/stacks/quads/arguments.cuh"
#include "library/box_mean/stacks/quads/divisor.cuh"

namespace stencils::stacks::quads {

template <class T, bool kInWords>
class Runs {
  using Sum = NarrowSum<T>;

 public:
  /// The whole block calls it.
  __device__ __forceinline__ explicit Runs(const Arguments<T>& a) : a_(a) {
    const Plan& plan = a.plan;
    const int in_walk = plan.runs * a.channels;
    const int index = static_cast<int>(threadIdx.x / kQuad) % in_walk;
    // Either order keeps neighbours in different banks.
    const bool by_channel = a.channels % 2 == 0;
    const int run = by_channel ? index / a.channels : index % plan.runs;
    const int channel = by_channel ? index % a.channels : index / plan.runs;
    walk_ = static_cast<int>(threadIdx.x / kQuad) / in_walk;
    element_ = run * kRun * a.channels + channel;
    pixels_ = a.x.size - run * kRun;
    places_ = plan.layout.places + 2 * (channel * positions() + run * kRun);
    const int kind = run == 0 ? 0 : max(run - plan.runs + kKindsOfRun, 1);
    divisors_ = plan.layout.divisors + kind * int{sizeof(Divisors)};
    fill_places();
    fill_divisors();
  }

  /// `means` is where the chunk's first lies in shared memory.
  __device__ __forceinline__ void make(int index, const Chunk& chunk, int means) const {
    const Stack& stack = a_.plan.stack;
    const Walk walk = stack.walk(index, walk_);
    if (walk.row() - chunk.first_row >= chunk.rows) return;
    Sum sums[kQuad][kRun];
    with_radius(a_.x.radius, [&](auto radius) { sum_across<radius()>(sums); });

    const int own = static_cast<int>(threadIdx.x % kQuad);
    const int top = walk.top + own;
    const int rows = min(stack.walk_rows, a_.y.size - walk.top) - own;
    const int first = shared_address(means + (walk.row() - chunk.first_row + own) * a_.means_pitch +
                                     element_ * int{sizeof(T)});
    Watch watch;
    Divisors divisors;
    int loaded = 0;
    const int own_divisors = shared_address(divisors_ + a_.y.largest_count() * kDivisorPitch);
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      if (i * kQuad >= rows) break;
      const int height = a_.y.count(top + i * kQuad);
      if (i == 0 || height != loaded)
        divisors = at_address<Divisors>(own_divisors - height * kDivisorPitch);
      loaded = height;
      Word pixels[kRun / 2];
#pragma unroll
      for (int j = 0; j < kRun; j += 2) {
        if constexpr (kCanOverflow<T>) watch.see(sums[i][j] + sums[i][j + 1]);
        pixels[j / 2] = pair_of<T>(divisors.of[j].divide(sums[i][j]),
                                   divisors.of[j + 1].divide(sums[i][j + 1]));
      }
      store(first + i * kQuad * a_.means_pitch, pixels);
    }
    if constexpr (kCanOverflow<T>) {
      if (watch.is_alarmed()) mend(unhoistable(index), chunk.first_row, means);
    }
  }

 private:
  struct alignas(kVectorBytes) Divisors {
    Divisor<T> of[kRun];
  };

  static_assert(kKindsOfRun * sizeof(Divisors) <= kDivisorPitch);

  /// Of each channel, from a window's radius before the row.
  [[nodiscard]] __device__ __forceinline__ int positions() const {
    return a_.plan.runs * kRun + 2 * kLargestRadius;
  }

  __device__ __forceinline__ void fill_places() const {
    const NearAxis& x = a_.x;
    const int zeros = 2 * a_.plan.pairs * kVectorBytes;
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < a_.channels * positions(); i += blockDim.x) {
      const int position = i % positions() - x.radius;
      const int source = position < x.size + x.radius ? x.far_source(position) : kNoSource;
      *in_shared<std::uint16_t>(a_.plan.layout.places + 2 * i) =
          source < 0 ? zeros : place_of(source * a_.channels + i / positions());
    }
    if (walk_ < a_.plan.stack.walks_in_chunk && element_ == 0) {
      *in_shared<Quad<T>>(own_quads() + zeros) = {};
    }
  }

  /// For each number of rows that a window misses, and each kind of run.
  __device__ __forceinline__ void fill_divisors() const {
    constexpr int kInRow = kKindsOfRun * kRun;
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < (a_.y.radius + 1) * kInRow; i += blockDim.x) {
      const int missing = i / kInRow;
      const int kind = i % kInRow / kRun;
      const int run = kind < 2 ? kind : max(a_.plan.runs - kKindsOfRun + kind, 0);
      const int width = a_.x.count(min(run * kRun + i % kRun, a_.x.size - 1));
      in_shared<Divisors>(a_.plan.layout.divisors + missing * kDivisorPitch +
                          kind * int{sizeof(Divisors)})
          ->of[i % kRun] = Divisor<T>(width * (a_.y.largest_count() - missing), a_.rounding);
    }
  }

  [[nodiscard]] __device__ __forceinline__ int own_quads() const {
    const int row = walk_ * kQuad + static_cast<int>(threadIdx.x % kQuad);
    return a_.plan.layout.tile + row * a_.plan.layout.tile_pitch;
  }

  template <int kRadius>
  __device__ __forceinline__ void sum_across(Sum (&sums)[kQuad][kRun]) const {
    constexpr int kColumns = kRun + 2 * kRadius;
    struct alignas(kVectorBytes) Places {
      Word pairs[round_up(kColumns / 2, kVectorWords)];
    };
    const Places places = *in_shared<Places>(places_);
    Sum values[kQuad][kColumns];
#pragma unroll
    for (int j = 0; j < kColumns; ++j) {
      const Word place = dot_halves(places.pairs[j / 2], 1 << j % 2 * 8, own_quads());
      const Quad<T> quad = *in_shared<Quad<T>>(static_cast<int>(place));
#pragma unroll
      for (int i = 0; i < kQuad; ++i) values[i][j] = quad.of[i];
    }
#pragma unroll
    for (int i = 0; i < kQuad; ++i) sum_windows<kRadius>(values[i], sums[i]);
  }

  /// Rows of whole words are padded, and take a last run's excess.
  __device__ __forceinline__ void store(int address, const Word (&pairs)[kRun / 2]) const {
    if (kInWords && a_.channels == 1) {
#pragma unroll
      for (int j = 0; j < kRun / 2; ++j) at_address<Word>(address, j) = pairs[j];
      return;
    }
    const int step = a_.channels * int{sizeof(T)};
#pragma unroll
    for (int j = 0; j < kRun; ++j) {
      if (kInWords || j == 0 || j < pixels_) {
        at_address<std::uint16_t>(address + j * step) = pixel_in<std::uint16_t>(pairs, j);
      }
    }
  }

  __device__ __forceinline__ void mend(int index, int first_row, int means) const {
    const Walk walk = a_.plan.stack.walk(index, walk_);
    const int end = min(walk.top + a_.plan.stack.walk_rows, a_.y.size);
    const int pitch = a_.x.size * a_.channels;
    const auto image =
        dense_view(a_.in + std::int64_t{walk.image_row} * pitch, a_.x.size, a_.y.size, a_.channels);
#pragma unroll 1
    for (int y = walk.top + static_cast<int>(threadIdx.x % kQuad); y < end; y += kQuad) {
      T* const row = in_shared<T>(means + (walk.image_row + y - first_row) * a_.means_pitch);
#pragma unroll 1
      for (int j = 0; j < min(pixels_, kRun); ++j) {
        const int element = unhoistable(element_) + j * a_.channels;
        mend_mean(row + element, image, a_.x, a_.y, element, y);
      }
    }
  }

  const Arguments<T>& a_;
  /// In the chunk. The last few threads have none.
  int walk_ = 0;
  /// The run's first, and the pixels from there to the end of the row.
  int element_ = 0;
  int pixels_ = 0;
  /// Where the run's entries of the tables lie.
  int places_ = 0;
  int divisors_ = 0;
};

}  // namespace stencils::stacks::quads
