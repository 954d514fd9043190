// The second half of a step, for integers. A warp takes a row of the tile and moves along it, with
// 16 bytes of output a lane.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/sweep/run_sums.cuh"
#include "library/box_mean/sweep/tile_border.cuh"

namespace stencils::sweep {

template <class T, int kChannels, bool kAligned>
class IntegerRows {
  static constexpr int kLength = kRun<T>;
  /// The outputs of a warp at once.
  static constexpr int kPiece = kWarpSize * kLength;

 public:
  __device__ __forceinline__ IntegerRows(const Arguments<T>& a, const Region& region)
      : a_(a),
        region_(region),
        border_(a, region),
        // The shuffle shows the compiler that the value is the same for the whole warp.
        warp_(__shfl_sync(kAllLanes, static_cast<int>(threadIdx.x / kWarpSize), 0)) {
    // An unaligned store lags behind its run, so the row's end takes one more.
    const bool ends_row = region.first_element + region.elements == a.x.size * kChannels;
    end_ = region.elements + (ends_row && !kAligned ? kLength : 0);
    static_assert(kMaxThreads<T> * kCell<T> / kPiece < 32);
#pragma unroll 1
    for (int first = a.integer.start, piece = 0; first < end_; first += kPiece, ++piece) {
      const int lowest = max(region.first_element + max(first, -kLength), 0);
      const int highest = region.first_element + min(first + kPiece, region.elements) - 1;
      if (!a.x.all_full(lowest / kChannels, highest / kChannels)) cut_pieces_ |= 1U << piece;
    }
  }

  /// From the tile's column sums to the image. The whole block calls it.
  __device__ __forceinline__ void step(int offset) const {
    const int rows = min(region_.rows - offset, kRows<T>);
    __syncthreads();
    if (border_.is_needed()) {
      border_.fill();
      __syncthreads();
    }
#pragma unroll 1
    for (int row = warp_; row < rows; row += static_cast<int>(blockDim.x / kWarpSize)) {
      if (sizeof(T) > 1 && a_.integer.wide_sums) {
        make_row<std::uint64_t>(row, region_.row(offset + row));
      } else {
        make_row<std::uint32_t>(row, region_.row(offset + row));
      }
    }
    __syncthreads();
  }

 private:
  template <class Sum>
  __device__ __forceinline__ void make_row(int row, int y) const {
    using Sums = RunSums<T, kChannels, Sum>;
    constexpr bool kNarrow = sizeof(Sum) == 4;
    const int count_y = a_.y.count(y);
    Divider divider = a_.integer.divider;
    if (kNarrow && count_y != a_.y.full_count()) {
      divider = Divider(a_.x.full_count() * count_y, a_.rounding);
    }
    Sums sums(a_, row, divider.bias());
    T* const out = a_.out.row(y) + region_.first_element;
    Word previous[kVectorWords] = {};
    int slot = static_cast<int>(threadIdx.x % kWarpSize);
    unsigned cut = a_.x.full_count() * count_y == 1 ? ~0U : cut_pieces_;
#pragma unroll 1
    for (int first = a_.integer.start; first < end_;
         first += kPiece, slot += kWarpSize, cut >>= 1) {
      typename Sums::Run values;
      Sum bases[kChannels];
      sums.next(slot, values, bases);
      if (first + kPiece < 0) continue;

      const int own = a_.integer.start + slot * kLength;
      Word words[kVectorWords];
      if (kNarrow && (cut & 1) == 0) {
        divide_alike(values, bases, divider, words);
      } else {
#pragma unroll
        for (Sum& base : bases) base -= divider.bias();
        divide_each(values, bases, max(region_.first_element + own, 0), count_y, words);
      }
      const int behind = kAligned ? 0 : align(words, previous, out);
      if (static_cast<unsigned>(own) < static_cast<unsigned>(end_)) store(out, own - behind, words);
    }
  }

  /// For windows of one count. The multiplication adds the base, and `u8` shifts two at a time.
  template <class Sum>
  static __device__ __forceinline__ void divide_alike(Word (&values)[kLength],
                                                      const Sum (&bases)[kChannels],
                                                      const Divider& divider,
                                                      Word (&words)[kVectorWords]) {
#pragma unroll
    for (int i = 0; i < kLength; ++i) {
      values[i] =
          divider.scale(static_cast<int>(bases[i % kChannels]), static_cast<int>(values[i]));
    }
    if constexpr (sizeof(T) == 1) {
      const Word halves = 0x5410 + 0x1111 * (divider.shift() / 8);
#pragma unroll
      for (int i = 0; i < kLength; i += 2) {
        values[i] = __byte_perm(values[i], values[i + 1], halves) >> divider.shift() % 8;
      }
#pragma unroll
      for (int i = 0; i < kVectorWords; ++i)
        words[i] = __byte_perm(values[4 * i], values[4 * i + 2], 0x6420);
    } else {
#pragma unroll
      for (Word& value : values) value >>= divider.shift();
#pragma unroll
      for (int i = 0; i < kVectorWords; ++i) words[i] = pack<T>(values + i * kPerWord<T>);
    }
  }

  /// For windows whose counts differ, or whose sums need 64 bits.
  template <class Sum>
  __device__ __forceinline__ void divide_each(Word (&values)[kLength],
                                              const Sum (&bases)[kChannels], int element,
                                              int count_y, Word (&words)[kVectorWords]) const {
    // A window that nothing cuts is as one far from both ends of a line of its own size.
    const bool cuts = a_.border == Border::valid;
    const int radius = a_.x.full_count() / 2;
    const int from_left = cuts ? 0 : radius;
    const int from_right = a_.x.size - 1 + from_left;
#pragma unroll
    for (int i = 0; i < kLength; ++i) {
      const int x = static_cast<int>(static_cast<unsigned>(element + i) / kChannels);
      const int count_x = min(x + from_left, radius) + min(from_right - x, radius) + 1;
      values[i] = integer_mean(bases[i % kChannels] + RunSums<T, kChannels, Sum>::widen(values[i]),
                               static_cast<std::uint32_t>(count_x) * count_y, a_.rounding);
    }
#pragma unroll
    for (int i = 0; i < kVectorWords; ++i) words[i] = pack<T>(values + i * kPerWord<T>);
  }

  /// Turns a lane's words into the aligned vector that ends within them, and returns by how many
  /// elements that starts earlier. `previous` brings the last lane's words to the next piece.
  static __device__ __forceinline__ int align(Word (&words)[kVectorWords],
                                              Word (&previous)[kVectorWords], const T* out) {
    const int behind = misalignment(out, kVectorBytes);
    if (behind == 0) return 0;
    const int lane = static_cast<int>(threadIdx.x % kWarpSize);
    Word both[2 * kVectorWords];
#pragma unroll
    for (int i = 0; i < kVectorWords; ++i) {
      both[i] = __shfl_sync(kAllLanes, lane == kWarpSize - 1 ? previous[i] : words[i],
                            lane + kWarpSize - 1);
      both[kVectorWords + i] = previous[i] = words[i];
    }
    shift_bytes<T>(both, kVectorBytes - behind, words);
    return behind / int{sizeof(T)};
  }

  __device__ __forceinline__ void store(T* out, int own, const Word (&words)[kVectorWords]) const {
    const int element = region_.first_element + own;
    const int row_elements = a_.x.size * kChannels;
    if (element >= 0 && element + kLength <= row_elements) {
      store_if(true, reinterpret_cast<uint4*>(out + own), {words[0], words[1], words[2], words[3]});
      return;
    }
#pragma unroll
    for (int i = 0; i < kLength; ++i) {
      if (static_cast<unsigned>(element + i) < static_cast<unsigned>(row_elements)) {
        out[own + i] = static_cast<T>(words[i / kPerWord<T>] >> i % kPerWord<T> * 8 * sizeof(T));
      }
    }
  }

  const Arguments<T>& a_;
  const Region& region_;
  TileBorder<T, kChannels> border_;
  int warp_;
  /// Where the runs end, counted from the region's first element.
  int end_;
  /// A bit for each piece in which the left or the right edge cuts a window.
  unsigned cut_pieces_ = 0;
};

}  // namespace stencils::sweep
