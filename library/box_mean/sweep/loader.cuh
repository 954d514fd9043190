// Global memory to registers. Borders, channels and alignment end here: the sums see only words.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "library/box_mean/sweep/block.cuh"

namespace stencils::sweep {

/// Reads a thread's word from the rows of a step.
template <class T>
class Loader {
 public:
  __device__ __forceinline__ Loader(const Arguments<T>& a, const Region& region)
      : a_(a), region_(region) {
    const int channels = a.in.channels;
    const int first =
        region.first_element - a.plan.lead + static_cast<int>(threadIdx.x) * kPerWord<T>;
    const int needed_end = region.first_element + region.elements + a.x.radius * channels;
#pragma unroll
    for (int k = 0; k < kPerWord<T>; ++k) {
      // Counted from far enough to the left that the division sees no negative number.
      const int shifted = first + k + a.plan.lead * channels;
      const int x = a.x.source_if_reached(shifted / channels - a.plan.lead);
      sources_[k] = x < 0 || first >= needed_end ? kNoSource : x * channels + shifted % channels;
      reads_ |= sources_[k] >= 0;
    }
    if constexpr (kPerWord<T> > 1) {
      // A shifted word comes from two aligned ones, which must both lie within the row.
      const int margin = a.in_aligned ? 0 : kPerWord<T>;
      const bool whole = first >= margin && first + kPerWord<T> + margin <= a.x.size * channels;
      gathers_ = __any_sync(kAllLanes, reads_ && !whole) != 0;
    }
  }

  /// Rows that no window of the region holds are zero, or anything at all past the last.
  __device__ __forceinline__ void load(int offset, Word (&words)[kRows<T>]) const {
    const int first = region_.row(offset);
    const int last = region_.row(offset + kRows<T> - 1);
    const bool inside =
        offset >= -a_.y.radius && min(first, last) >= 0 && max(first, last) < a_.y.size;
    if (inside && reads_ && !gathers_) {
      const T* word = a_.in.row(first) + sources_[0];
      const std::int64_t step = region_.direction * a_.in.pitch * int{sizeof(T)};
      if (is_aligned()) {
#pragma unroll
        for (Word& loaded : words) loaded = aligned_word(take_row(word, step));
      } else {
#pragma unroll
        for (Word& loaded : words) loaded = shifted_word(take_row(word, step));
      }
      return;
    }
    int rows[kRows<T>];
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) rows[i] = reads_ ? source_row(offset + i) : kNoSource;
    if (kPerWord<T> == 1 || (is_aligned() && !gathers_)) {
#pragma unroll
      for (int i = 0; i < kRows<T>; ++i) {
        words[i] = rows[i] >= 0 ? aligned_word(a_.in.row(rows[i]) + sources_[0]) : 0;
      }
    } else {
#pragma unroll
      for (int i = 0; i < kRows<T>; ++i) words[i] = gather(rows[i]);
    }
  }

  /// Asks L2 for the rows of a later step, a row a thread.
  __device__ __forceinline__ void prefetch(int offset) const {
    if (threadIdx.x >= kRows<T>) return;
    const int row = source_row(offset + static_cast<int>(threadIdx.x));
    const int begin = max(region_.first_element - a_.plan.lead, 0);
    const int end =
        min(region_.first_element + region_.elements + a_.plan.lead, a_.x.size * a_.in.channels);
    if (row >= 0) prefetch_to_l2(a_.in.row(row) + begin, (end - begin) * int{sizeof(T)});
  }

 private:
  [[nodiscard]] __device__ __forceinline__ bool is_aligned() const {
    return kPerWord<T> == 1 || a_.in_aligned;
  }

  [[nodiscard]] __device__ __forceinline__ int source_row(int offset) const {
    const int row = a_.y.source(region_.row(offset));
    const bool needed = static_cast<unsigned>(offset + a_.y.radius) <
                        static_cast<unsigned>(region_.rows + 2 * a_.y.radius);
    return needed ? row : kNoSource;
  }

  [[nodiscard]] __device__ __forceinline__ Word gather(int row) const {
    Word values[kPerWord<T>] = {};
    if constexpr (kPerWord<T> > 1) {
      const T* const pixels = a_.in.row(max(row, 0));
#pragma unroll
      for (int k = 0; k < kPerWord<T>; ++k) {
        const T* const pixel = pixels + static_cast<unsigned>(max(sources_[k], 0));
        values[k] = (row | sources_[k]) >= 0 ? __ldg(pixel) : 0;
      }
    }
    return pack<T>(values);
  }

  [[nodiscard]] static __device__ __forceinline__ Word aligned_word(const T* first) {
    return __ldg(reinterpret_cast<const Word*>(first));
  }

  [[nodiscard]] static __device__ __forceinline__ Word shifted_word(const T* first) {
    const int offset = misalignment(first, kWordBytes);
    const Word* const aligned = at_byte<Word>(first, -offset);
    return __funnelshift_r(__ldg(aligned), __ldg(aligned + 1), 8 * offset);
  }

  const Arguments<T>& a_;
  const Region& region_;
  int sources_[kPerWord<T>];
  bool reads_ = false;
  bool gathers_ = false;
};

/// The rows of the window, kept in shared memory so that each is read from the image once. A
/// thread's part is its own, so no barrier guards it. The lag must be at least one step.
template <class T>
class Ring {
 public:
  __device__ __forceinline__ explicit Ring(const Arguments<T>& a)
      : size_(round_up(a.lag_y, kRows<T>)),
        spare_(size_ - a.lag_y),
        slots_(shared_at<Word>(a.plan.shared.ring) + threadIdx.x * (size_ + 1)) {}

  /// The rows that leave as the next ones enter. They start `spare_` slots after those that the
  /// next will overwrite, and so run on into the following step's slots.
  __device__ __forceinline__ void read(Word (&leaving)[kRows<T>]) const {
    const Word* const here = slots_ + next_ + spare_;
    const Word* const beyond = slots_ + following() + spare_ - kRows<T>;
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) leaving[i] = (i + spare_ < kRows<T> ? here : beyond)[i];
  }

  __device__ __forceinline__ void push(const Word (&entering)[kRows<T>]) {
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) slots_[next_ + i] = entering[i];
    next_ = following();
  }

 private:
  [[nodiscard]] __device__ __forceinline__ int following() const {
    return next_ + kRows<T> == size_ ? 0 : next_ + kRows<T>;
  }

  int size_;
  int spare_;
  Word* slots_;
  int next_ = 0;
};

}  // namespace stencils::sweep
