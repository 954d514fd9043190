// A step's means from shared memory to the image, as aligned words wherever the rows start.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "library/box_mean/sweep/block.cuh"

namespace stencils::sweep {

/// How many elements of a row lie before its first whole word.
template <class T>
__device__ __forceinline__ int head_elements(const T* row) {
  return (-misalignment(row, kWordBytes) & (kWordBytes - 1)) / static_cast<int>(sizeof(T));
}

/// Writes what whole words miss at the two ends of each row, an element a thread.
template <class T>
__device__ __forceinline__ void store_row_ends(const Word* means, T* first_row, std::int64_t pitch,
                                               int rows, int elements) {
  const int i = static_cast<int>(threadIdx.x / (2 * kPerWord<T>));
  if (i >= rows) return;
  T* const row = first_row + i * pitch;
  const int head = min(head_elements(row), elements);
  const int place = static_cast<int>(threadIdx.x % (2 * kPerWord<T>));
  const int element = place < head ? place : place + (elements - head) / kPerWord<T> * kPerWord<T>;
  if (element >= elements) return;
  const Word* const word = means + element / kPerWord<T> * kWordStride<T> + i;
  row[element] = reinterpret_cast<const T*>(word)[element % kPerWord<T>];
}

template <class T>
__device__ __forceinline__ void store_step(const Arguments<T>& a, const Region& region,
                                           int offset) {
  const Word* const means = shared_at<Word>(a.plan.shared.means);
  const Word* const own = means + threadIdx.x * kWordStride<T>;
  const int element = static_cast<int>(threadIdx.x) * kPerWord<T>;
  const int rows = min(region.rows - offset, kRows<T>);
  const std::int64_t pitch = region.direction * a.out.pitch;
  T* const first_row = a.out.row(region.row(offset)) + region.first_element;
  const std::int64_t step = pitch * int{sizeof(T)};
  T* next = first_row + element;
  const auto store = [](T* address, Word word) {
    store_word(reinterpret_cast<Word*>(address), word);
  };

  if (rows == kRows<T> && (kPerWord<T> == 1 || a.out_aligned)) {
    if (element + kPerWord<T> <= region.elements) {
#pragma unroll
      for (int i = 0; i < kRows<T>; ++i) store(take_row(next, step), own[i]);
    }
    if (region.elements % kPerWord<T> == 0) return;
  } else {
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) {
      T* const address = take_row(next, step);
      const int head = kPerWord<T> == 1 ? 0 : head_elements(address);
      const Word word =
          kPerWord<T> == 1 ? own[i]
                           : __funnelshift_r(own[i], own[kWordStride<T> + i], 8 * sizeof(T) * head);
      if (i < rows && element + head + kPerWord<T> <= region.elements) store(address + head, word);
    }
  }
  if constexpr (kPerWord<T> > 1) store_row_ends(means, first_row, pitch, rows, region.elements);
}

}  // namespace stencils::sweep
