// Fills the table: one kernel sums the image's columns over chunks as high as a band, and another
// adds up the chunks that each band starts from. Nothing is subtracted.
//
// Where a band starts from two whole chunks and the head of a third, down one column:
//
//     rows      | chunk 0 | chunk 1 | chunk 2 | chunk 3 | chunk 4 |
//     band 0     [ total ] [ total ] [head]
//     band 1               [ total ] [ total ] [head]
//     band 2                         [ total ] [ total ] [head]
//
// `total_chunks` stores each total, and each head in its band's row. `add_chunks` adds the totals
// to that row.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/bands/arguments.cuh"
#include "library/box_mean/bands/packet.cuh"
#include "library/device/async_copy.cuh"
#include "library/device/launch.cuh"

namespace stencils::bands {

inline constexpr int kTableThreads = 128;
/// The bands that a thread of the second kernel makes, which have most of their chunks in common.
inline constexpr int kTableGroup = 8;

/// Adds `count` values that lie `stride` apart. Four chains shorten the latency and the error.
template <class Sum, class Stride, class Read>
__device__ __forceinline__ Sum strided_total(const Sum* values, int count, Stride stride,
                                             Read read) {
  Sum chains[4] = {};
#pragma unroll 2
  for (; count >= 4; count -= 4, values += 4 * stride) {
#pragma unroll
    for (int i = 0; i < 4; ++i) chains[i] += read(values + i * stride);
  }
#pragma unroll
  for (int i = 0; i < 3; ++i) {
    if (i < count) chains[i] += read(values + i * stride);
  }
  return (chains[0] + chains[1]) + (chains[2] + chains[3]);
}

/// The sums down the columns of one packet. Those past the row's end mean nothing.
template <class T>
class PacketSums {
  using Sum = NarrowSum<T>;
  static constexpr int kElements = Packet<T>::kElements;
  /// The rows whose loads are in flight together.
  static constexpr int kBatch = 4;

 public:
  __device__ __forceinline__ PacketSums(const Arguments<T>& a, int element)
      : a_(a), span_(a.in), element_(element) {}

  __device__ __forceinline__ void add_rows(int first, int end) {
#pragma unroll 1
    for (; first < end; first += kBatch) {
      Packet<T> packets[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        const int row = a_.y.source_if_reached(first + i);
        if (first + i < end && row >= 0) load(a_.in.row(row), packets[i]);
      }
#pragma unroll
      for (int i = 0; i < kBatch; i += 2) add(packets[i], packets[i + 1]);
    }
  }

  __device__ __forceinline__ void store(Sum* table_row) const {
    using Quad = std::conditional_t<kIsFloat<T>, float4, uint4>;
#pragma unroll
    for (int i = 0; i < kElements; i += 4) {
      *reinterpret_cast<Quad*>(table_row + element_ + i) = {sums_[i], sums_[i + 1], sums_[i + 2],
                                                            sums_[i + 3]};
    }
    if constexpr (kCanOverflow<T>) {
#pragma unroll
      for (int i = 0; i < kElements; ++i) {
        if (!is_finite(sums_[i])) table_row[a_.to_second_table() + element_ + i] = shrunk_[i];
      }
    }
  }

 private:
  __device__ __forceinline__ void load(const T* row, Packet<T>& packet) const {
    if (span_.holds(row + element_)) {
      packet.load(row + element_);
    } else {
      packet.gather(row + element_, a_.row_elements() - element_);
    }
  }

  __device__ __forceinline__ void add(const Packet<T>& one, const Packet<T>& other) {
    Word first[kVectorWords];
    Word second[kVectorWords];
    one.read(first);
    other.read(second);
    if constexpr (kIsFloat<T>) {
#pragma unroll
      for (int i = 0; i < kElements; ++i) {
        const auto upper = static_cast<float>(pixel_in<T>(first, i));
        const auto lower = static_cast<float>(pixel_in<T>(second, i));
        sums_[i] += upper + lower;
        shrunk_[i] += upper * kShrink + lower * kShrink;
      }
    } else {
#pragma unroll
      for (int i = 0; i < kVectorWords; ++i) {
        add_pixels<T>(sums_ + i * kPerWord<T>, first[i], Second::add, second[i]);
      }
    }
  }

  const Arguments<T>& a_;
  Span span_;
  int element_;
  Sum sums_[kElements] = {};
  float shrunk_[kElements] = {};
};

/// A chunk's first rows, its head, complete the sum of an earlier band, and go to that band's row.
/// Blocks go down the image first, so that L2 still has the rows that a border repeats.
template <class T>
__global__ void __launch_bounds__(kTableThreads)
    total_chunks(const __grid_constant__ Arguments<T> all) {
  const Arguments<T> a = own_image(all);
  const TableLayout& table = a.plan.table;
  const unsigned chunks = a.plan.bands + table.whole;
  const int chunk = static_cast<int>(blockIdx.x % chunks);
  const int element =
      static_cast<int>(blockIdx.x / chunks * kTableThreads + threadIdx.x) * Packet<T>::kElements;
  if (element >= a.row_elements()) return;
  const int first = table.origin + chunk * a.plan.band_rows;
  PacketSums<T> sums(a, element);
  // A loop, so that the code stands once: the head, and then the rest.
#pragma unroll 1
  for (int part = 0; part < (chunk < a.plan.total_rows() ? 2 : 1); ++part) {
    const bool is_head = part == 0;
    sums.add_rows(first + (is_head ? 0 : table.head),
                  first + (is_head ? table.head : a.plan.band_rows));
    const bool head_is_read = chunk >= table.whole && (table.head != 0 || table.whole == 0);
    if (!is_head || head_is_read)
      sums.store(is_head ? a.starts(chunk - table.whole) : a.totals(chunk));
  }
}

/// What the `bands` bands from `first` on start from, in one column.
template <Attempt kAttempt, class T, class Sum>
__device__ __forceinline__ void sum_group(const Arguments<T>& a, int first, int bands, int element,
                                          Sum (&sums)[kTableGroup]) {
  const TableLayout& table = a.plan.table;
  const Sum* const totals = a.totals(first) + element;
  const Sum* const heads = a.starts(first) + element;
  // Hidden, or the first attempt would keep all its addresses for the second.
  const std::int64_t pitch = unhoistable(table.pitch);
  const auto read = [&](const Sum* entry) { return a.template read<kAttempt>(entry); };

  // Band `i` has the chunks from `i` to before `i + whole`: some early ones, those that the whole
  // group has, and some late ones.
  constexpr int kEnds = kTableGroup - 1;
  const int first_late = max(table.whole, kEnds);
  Sum early[kEnds];
  Sum late[kEnds];
#pragma unroll
  for (int k = 0; k < kEnds; ++k) {
    early[k] = k < bands - 1 + table.whole ? read(totals + k * pitch) : 0;
    late[k] =
        first_late + k < bands - 1 + table.whole ? read(totals + (first_late + k) * pitch) : 0;
  }
#pragma unroll
  for (int i = 0; i < kTableGroup; ++i)
    sums[i] = table.head != 0 && i < bands ? read(heads + i * pitch) : 0;
  const Sum common = strided_total(totals + kEnds * pitch, table.whole - kEnds, pitch, read);
#pragma unroll
  for (int i = 0; i < kTableGroup; ++i) {
#pragma unroll
    for (int k = 0; k < kEnds; ++k) {
      if (k >= i && k - i < table.whole) sums[i] += early[k];
      if (k < i && first_late + k - i < table.whole) sums[i] += late[k];
    }
    sums[i] += common;
  }
}

/// Eight blocks a multiprocessor keep the second attempt from setting the count of registers.
template <class T>
__global__ void __launch_bounds__(kTableThreads, 8)
    add_chunks(const __grid_constant__ Arguments<T> all) {
  wait_for_previous_kernel();
  const Arguments<T> a = own_image(all);
  const unsigned groups = ceil_div(a.plan.bands, kTableGroup);
  const int first = static_cast<int>(blockIdx.x % groups) * kTableGroup;
  const int element = static_cast<int>(blockIdx.x / groups * kTableThreads + threadIdx.x);
  if (element >= a.row_elements()) return;
  const int bands = min(a.plan.bands - first, kTableGroup);
  const auto store = [&](const NarrowSum<T>* sums, std::int64_t offset) {
#pragma unroll
    for (int i = 0; i < kTableGroup; ++i) {
      if (i < bands) a.starts(first + i)[offset + element] = sums[i];
    }
  };

  NarrowSum<T> sums[kTableGroup];
  sum_group<Attempt::first>(a, first, bands, element, sums);
  if constexpr (kCanOverflow<T>) {
    Watch watch;
#pragma unroll
    for (const float sum : sums) watch.see(sum);
    if (watch.is_alarmed()) {
      float shrunk[kTableGroup];
      sum_group<Attempt::shrunk>(a, unhoistable(first), unhoistable(bands), element, shrunk);
      store(shrunk, a.to_second_table());
    }
  }
  store(sums, 0);
}

template <class T>
void fill_table(const Arguments<T>& a, cudaStream_t stream) {
  const Plan& plan = a.plan;
  const auto shape = [&](int thread_elements, int down) {
    return LaunchShape{
        dim3(ceil_div(a.row_elements(), kTableThreads * thread_elements) * down, 1, a.batch.count),
        dim3(kTableThreads)};
  };
  launch(total_chunks<T>, shape(Packet<T>::kElements, plan.bands + plan.table.whole), stream, a);
  if (plan.table.whole != 0) {
    launch_early(add_chunks<T>, shape(1, ceil_div(plan.bands, kTableGroup)), stream, a);
  }
}

}  // namespace stencils::bands
