// The second half of a step, for integers. A warp takes a row of the tile and moves along it, with
// 16 bytes of output a lane.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/runs/means.cuh"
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
        warp_(uniform(static_cast<int>(threadIdx.x / kWarpSize))) {
    // An unaligned store lags behind its run, so the row's end takes one more.
    const bool ends_row = region.first_element + region.elements == a.x.size * kChannels;
    end_ = region.elements + (ends_row && !kAligned ? kLength : 0);
    static_assert(kGeometry<T>.threads * kPacket<T> / kPiece < 32);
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
    constexpr bool kNarrow = sizeof(Sum) == 4;
    const int count_y = a_.y.count(y);
    Divider divider = a_.integer.divider;
    if (kNarrow && count_y != a_.y.full_count()) {
      divider = Divider(a_.x.full_count() * count_y, a_.rounding);
    }
    RunSums<T, kChannels, Sum> sums(a_, row, divider.bias());
    T* const out = own_output(a_).row(y) + region_.first_element;
    Word previous[kVectorWords] = {};
    int slot = static_cast<int>(threadIdx.x % kWarpSize);
    unsigned cut = a_.x.full_count() * count_y == 1 ? ~0U : cut_pieces_;
#pragma unroll 1
    for (int first = a_.integer.start; first < end_;
         first += kPiece, slot += kWarpSize, cut >>= 1) {
      runs::Run<T> values;
      Sum bases[kChannels];
      sums.next(slot, values, bases);
      if (first + kPiece < 0) continue;

      const int own = a_.integer.start + slot * kLength;
      Word words[kVectorWords];
      if (kNarrow && (cut & 1) == 0) {
        runs::divide_alike<T>(values, bases, divider, words);
      } else {
#pragma unroll
        for (Sum& base : bases) base -= divider.bias();
        if (!kNarrow && (cut & 1) == 0) {
          runs::divide_alike<T>(values, bases, a_.x.full_count() * count_y, a_.rounding, words);
        } else {
          runs::divide_each<T>(values, bases, a_, region_.first_element + own, count_y, words);
        }
      }
      const int behind = kAligned ? 0 : align(words, previous, out);
      if (static_cast<unsigned>(own) < static_cast<unsigned>(end_)) {
        runs::store(out + (own - behind), region_.first_element + (own - behind),
                    a_.x.size * kChannels, words);
      }
    }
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
