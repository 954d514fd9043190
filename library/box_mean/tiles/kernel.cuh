// A thread sums its columns down their windows and leaves the sums in the block's tile. Then it
// adds up the tile's columns for its own outputs. No float is subtracted.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/copy_range.cuh"
#include "library/box_mean/overflow.cuh"
#include "library/box_mean/tiles/columns.cuh"
#include "library/box_mean/tiles/divisors.cuh"
#include "library/box_mean/tiles/tile.cuh"
#include "library/device/block.cuh"

namespace stencils::tiles {

/// Hands `store` the means of each of the thread's `rows`.
template <class T, class Sum, class Store>
__device__ __forceinline__ Watch divide(const Arguments<T>& a, const Divisors<T>& divisors,
                                        int rows, const Rows<Sum> (&sums)[kPacket], Store store) {
  const auto widths = divisors.own_widths();
  const auto heights = divisors.own_heights();
  Watch watch;
  typename Divisors<T>::Window windows[kPacket];
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    if (i >= rows) break;
    // Most rows divide as the one before, which spares all but bytes a reciprocal.
    if (sizeof(T) == 1 || i == 0 || heights.of[i] != heights.of[i - 1]) {
#pragma unroll
      for (int j = 0; j < kPacket; ++j) windows[j].resize(widths.of[j], heights.of[i]);
    }
    Word means[kPacket];
#pragma unroll
    for (int j = 0; j < kPacket; ++j) {
      if constexpr (kCanOverflow<T>) watch.see(sums[j].of[i]);
      means[j] = windows[j].mean_bits(sums[j].of[i], a.rounding);
    }
    store(means);
  }
  return watch;
}

/// As many as leave the packets in flight their registers.
template <class T, bool kAligned>
inline constexpr int kResidentBlocks = kAligned ? 4 - int{sizeof(T)} / 2 : 2;

/// It is dynamic, as only that starts as garbage under the tests' CPU shim too.
template <class T>
struct Shared {
  Tile<T> tile;
  Divisors<T> divisors;
};

/// `Down` is `NearRows` or `WeightedRows`.
template <class T, bool kAligned, class Down>
__global__ void __launch_bounds__(kMostThreads, kResidentBlocks<T, kAligned>)
    blur_tiles(const __grid_constant__ Arguments<T> all, const __grid_constant__ Down down) {
  using Sum = NarrowSum<T>;
  Tile<T>& tile = dynamic_shared<Shared<T>>()->tile;
  Divisors<T>& divisors = dynamic_shared<Shared<T>>()->divisors;
  const unsigned group = (blockIdx.z * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y;
  const unsigned image = unhoistable(all.image_of(group));
  const bool has_rows = group < all.groups;
  const Arguments<T> a = at_image(all, has_rows ? image : 0);
  const int top = static_cast<int>(group - image * a.groups_in_image) * kRows;
  const int first = a.first_element + static_cast<int>(blockIdx.y) * a.piece_elements;
  const int end = min(first + a.piece_elements, a.end_element);
  const int element = first - a.halo + static_cast<int>(threadIdx.x) * kPacket;

  const bool loads = has_rows && element < end + a.halo;
  // The rows are on their way while the tables are made.
  if (loads) Columns<T, kAligned>(a, element, top).prefetch_own_rows();
  tile.map_border(a, first - a.halo);
  divisors.fill(a, element, top);
  Rows<Sum> sums[kPacket];
  if (loads) {
    down.sum_columns(Columns<T, kAligned>(a, element, top), a.y, top, sums);
    tile.write(sums);
  }
  __syncthreads();
  const bool has_means = has_rows && element >= first && element < end;
  if (has_means) tile.template sum_across<kAligned>(a.x.radius, a.in.channels, sums);

  const int elements = kAligned ? kPacket : min(end - element, kPacket);
  const int rows = has_means ? min(a.y.size - top, kRows) : 0;
  constexpr int kMeanByte = Divisors<T>::kMeanByte;
  Watch watch;
  if (!kAligned && a.makes_ranges) {
    // Stores of single elements to short rows would each write a few bytes of many sectors.
    const int pitch = a.end_element;
    const int first_row = a.stacked_row(min(group - threadIdx.y, a.groups));
    const int end_row = a.stacked_row(min(group - threadIdx.y + blockDim.y, a.groups));
    T* const range = all.out.row(first_row);
    T* const staged = at_byte<T>(tile.spent(), misalignment(range, kVectorBytes));
    int place = (static_cast<int>(image) * a.y.size + top - first_row) * pitch + element;
    __syncthreads();
    watch = divide(a, divisors, rows, sums, [&](const Word(&means)[kPacket]) {
      store_packet<false, kMeanByte>(staged + place, means, elements);
      place += pitch;
    });
    __syncthreads();
    copy_range(range, staged, (end_row - first_row) * pitch * int{sizeof(T)});
    if constexpr (kCanOverflow<T>) __syncthreads();
  } else if (has_means) {
    T* out = a.out.row(top) + element;
    watch = divide(a, divisors, rows, sums, [&](const Word(&means)[kPacket]) {
      store_packet<kAligned, kMeanByte>(take_row(out, a.out.pitch * int{sizeof(T)}), means,
                                        elements);
    });
  }
  if constexpr (kCanOverflow<T>) {
    if (!watch.is_alarmed()) return;
#pragma unroll 1
    for (int i = 0; i < rows * elements; ++i) {
      mend_pixel<true>(a, element + i % elements, top + i / elements);
    }
  }
}

}  // namespace stencils::tiles
