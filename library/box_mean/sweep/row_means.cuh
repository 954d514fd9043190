// The second half of a step: each thread takes a run of pixels in one row and one channel of the
// tile, and sums across. Lanes lie in different rows, which keeps their reads in different banks.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/window_sums.cuh"

namespace stencils::sweep {

template <class T, bool kInterleaved>
class RowMeans {
  using Sum = NarrowSum<T>;
  static constexpr int kLength = kRun<T>;

 public:
  __device__ __forceinline__ RowMeans(const Arguments<T>& a, const Region& region)
      : a_(a), region_(region), row_(static_cast<int>(threadIdx.x % kRows<T>)) {
    const int index = static_cast<int>(threadIdx.x / kRows<T>);
    const int runs = static_cast<int>(blockDim.x / kRows<T>) / channels();
    // Of the two orders, each is the one whose lanes meet different banks.
    const bool channel_first = channels() % 2 == 0;
    const int run = channel_first ? index / channels() : index % runs;
    const int channel = channel_first ? index % channels() : index / runs;
    next_run_ = kRows<T> * (channel_first ? channels() : 1);
    first_x_ = region.first_x + run * kLength;
    output_ = run * kLength * channels() + channel;
    has_input_ = index < runs * channels();
    has_output_ = has_input_ && output_ < region.elements;
    cut_short_ =
        __any_sync(kAllLanes, has_output_ && !a.x.all_full(first_x_, first_x_ + kLength - 1)) != 0;
  }

  /// Turns the tile's sums into packed means in shared memory. The whole block calls it.
  __device__ __forceinline__ void step(const Tile<T>& tile, int offset) const {
    Sum* const totals = shared_at<Sum>(a_.plan.shared.totals) + threadIdx.x;
    Sum* const heads = shared_at<Sum>(a_.plan.shared.heads) + threadIdx.x;
    const int entering = output_ + a_.plan.lead + a_.x.radius * channels();
    Sum values[kLength];
    if (has_input_) {
      read_run(tile, entering - a_.lag_x * channels(), [&](int i, Sum sum) { values[i] = sum; });
      total_run(values, unhoistable(a_.lag_x % kLength), *totals, *heads);
    }
    __syncthreads();

    // From the start of the leaving run to that of the entering one lie whole runs and a head.
    const int whole = a_.lag_x / kLength;
    const int count_y = a_.y.count(region_.row(min(offset + row_, region_.rows - 1)));
    if constexpr (kIsFloat<T>) {
      if (has_output_) {
        const float head = a_.lag_x % kLength != 0 ? heads[whole * next_run_] : 0;
        const float middle = add_strided(head, totals + next_run_, whole - 1, next_run_);
        float entered[kLength];
        read_run(tile, entering, [&](int i, float sum) { entered[i] = sum; });
        chunk_window_sums(values, middle, entered, a_.x.radius);
        scale(values, count_y);
      }
      __syncthreads();  // the means take the tile's place
      if (has_output_) write_means(values);
    } else if (has_output_) {
      const Sum head = a_.lag_x % kLength != 0 ? heads[whole * next_run_] : 0;
      if (sizeof(T) > 1 && a_.wide_sums) {
        slide(tile, entering, add_strided(std::uint64_t{head}, totals, whole, next_run_), count_y,
              values);
      } else if (cut_short_) {
        slide(tile, entering, add_strided(head, totals, whole, next_run_), count_y, values);
      } else {
        slide_full(tile, entering, add_strided(head, totals, whole, next_run_), count_y, values);
      }
      write_means(values);
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ int channels() const {
    return kInterleaved ? a_.in.channels : 1;
  }

  /// Calls `use(i, sum)` for the run from the tile's `first` element on, in order.
  template <class Use>
  __device__ __forceinline__ void read_run(const Tile<T>& tile, int first, Use use) const {
    const Sum* starts[kPerWord<T>];
#pragma unroll
    for (int k = 0; k < kPerWord<T>; ++k) starts[k] = tile.at(first + k * channels()) + row_;
#pragma unroll
    for (int i = 0; i < kLength; ++i) {
      use(i, starts[i % kPerWord<T>][i / kPerWord<T> * kWordStride<T> * channels()]);
    }
  }

  /// The sum of the whole run, and that of its first `head_length` values, an even number.
  static __device__ __forceinline__ void total_run(const Sum (&values)[kLength], int head_length,
                                                   Sum& total, Sum& head) {
    Sum sum = kEmptySum<Sum>;
    Sum part = kEmptySum<Sum>;
#pragma unroll
    for (int i = 0; i < kLength; i += 2) {
      if (i == head_length) part = sum;
      sum += values[i] + values[i + 1];
    }
    total = sum;
    head = part;
  }

  __device__ __forceinline__ void scale(float (&sums)[kLength], int count_y) const {
    if (cut_short_) {
      const int x = unhoistable(first_x_);
#pragma unroll
      for (int i = 0; i < kLength; ++i) {
        sums[i] = mean_of<float>(sums[i], a_.x.count(x + i) * count_y, a_.rounding);
      }
    } else {
#pragma unroll
      for (float& sum : sums) sum = mean_of<float>(sum, a_.x.full_count() * count_y, a_.rounding);
    }
  }

  /// A running sum along windows of one count. The means replace the leaving values.
  __device__ __forceinline__ void slide_full(const Tile<T>& tile, int entering, Sum sum,
                                             int count_y, Sum (&values)[kLength]) const {
    const Divider divider = count_y == a_.y.full_count()
                                ? a_.divider
                                : Divider(a_.x.full_count() * count_y, a_.rounding);
    sum += divider.bias();
    Sum left = 0;
    read_run(tile, entering, [&](int i, Sum entered) {
      sum += entered - left;
      left = values[i];
      values[i] = divider.divide(sum);
    });
  }

  /// The same along windows of any counts.
  template <class Total>
  __device__ __forceinline__ void slide(const Tile<T>& tile, int entering, Total sum, int count_y,
                                        Sum (&values)[kLength]) const {
    const int x = unhoistable(first_x_);
    read_run(tile, entering, [&](int i, Sum entered) {
      const Total window = sum + entered;
      sum = window - values[i];
      const auto count = static_cast<std::uint32_t>(a_.x.count(x + i) * count_y);
      values[i] = integer_mean(window, count, a_.rounding);
    });
  }

  __device__ __forceinline__ void write_means(const Sum (&means)[kLength]) const {
    Word* const words = shared_at<Word>(a_.plan.shared.means) + row_;
    if constexpr (!kIsFloat<T> && !kInterleaved) {
      Word* const first = words + output_ / kPerWord<T> * kWordStride<T>;
#pragma unroll
      for (int i = 0; i < kRows<T>; ++i)
        first[i * kWordStride<T>] = pack<T>(means + i * kPerWord<T>);
    } else {
#pragma unroll
      for (int k = 0; k < kPerWord<T>; ++k) {
        const unsigned element = output_ + k * channels();
        T* const first = reinterpret_cast<T*>(words + element / kPerWord<T> * kWordStride<T>) +
                         element % kPerWord<T>;
#pragma unroll
        for (int i = k; i < kLength; i += kPerWord<T>) {
          first[(i - k) * kWordStride<T> * channels()] = static_cast<T>(means[i]);
        }
      }
    }
  }

  const Arguments<T>& a_;
  const Region& region_;
  int row_;
  /// How many threads further on the next run of this row and channel is.
  int next_run_;
  int first_x_;
  /// The run's first element, counted from the region's.
  int output_;
  bool has_input_;
  bool has_output_;
  /// Whether the left or right edge cuts a window in this warp.
  bool cut_short_;
};

}  // namespace stencils::sweep
