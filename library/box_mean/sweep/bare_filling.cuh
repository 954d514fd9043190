// From the image to the ring, for one channel of `f32` and wide windows. A warp sums a whole row in
// its registers, so no tile takes room from the ring.
//
// The row is cut into segments, in which each lane has a pair of windows. Those of a segment differ
// only in their shares of its own leaving and entering pixels:
//
//     row            | leaving 0 | leaving 1 | leaving 2 | ... | entering 0 | entering 1 | ...
//     segment 1            share of this ^   |------ all of these ----------|   ^ and of this
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/interval.cuh"
#include "library/box_mean/overflow.cuh"
#include "library/box_mean/sweep/ring.cuh"
#include "library/box_mean/window_sums.cuh"
#include "library/device/shared_address.cuh"

namespace stencils::sweep {

/// A bit for each step of `sum_of_other_lanes`: whether the lane is odd, and then whether the lanes
/// that it hears from lie on its side. The shuffle keeps the compiler from working it out anew.
__device__ __forceinline__ unsigned find_sides() {
  return __shfl_xor_sync(kAllLanes, threadIdx.x % 2 == 0 ? threadIdx.x + 1 : ~threadIdx.x, 1);
}

/// The sum of `leaving` in the lanes after this one, and of `entering` in those before. Even lanes
/// gather the first and odd ones the second, in the same shuffles. The whole warp calls it.
__device__ __forceinline__ float sum_of_other_lanes(float leaving, float entering, unsigned sides) {
  const bool is_odd = sides % 2 != 0;
  const float neighbour = __shfl_xor_sync(kAllLanes, is_odd ? leaving : entering, 1);
  float total = neighbour + (is_odd ? entering : leaving);
  float others = kEmptySum<float>;
#pragma unroll
  for (int bit = 2; bit < kWarpSize; bit *= 2) {
    const float beside = __shfl_xor_sync(kAllLanes, total, bit);
    if ((sides & bit) != 0) others += beside;
    total += beside;
  }
  return neighbour + others + __shfl_xor_sync(kAllLanes, others, 1);
}

template <Attempt kAttempt>
class BareRow {
 public:
  static constexpr int kSegments = kWidestBareStrip / kSegment;

  /// For every 16th row from `offset` on. The whole warp calls it.
  __device__ __forceinline__ BareRow(const Arguments<float>& a, const Region& region, int offset)
      : a_(a), region_(region), spare_(unhoistable(2 * a.x.radius - column_of(2 * kLast))) {
    origin_ = pinned(own_input(a).row(region.start_row));
    step_ = uniform(static_cast<int>(region.direction * a.in.pitch * kWordBytes));
    const int behind = region.rows_behind(a.y.size);
    const int end_plain = min(a.y.size - behind, region.rows + a.y.radius);
    const bool is_short = is_short_step(a.in.pitch * kWordBytes);
    plain_ = uniform(is_short ? from_to(-min(behind, a.y.radius), end_plain) : Interval{});
    // Whether the rows start in the middle of an aligned pair. All that are plain do alike.
    const int parity =
        (misalignment(origin_, sizeof(float2)) + offset % 2 * (step_ & kWordBytes)) / kWordBytes &
        1;
    const bool has_room = a.plan.strip_elements < kWidestBareStrip;
    early_ = uniform(has_room ? (parity + a.x.radius) & 1 : 0);
#pragma unroll
    for (int i = 0; i < kPixels; ++i) {
      const bool enters = i >= 2 * kLeaving;
      const int column = column_of(enters ? i - 2 * kLeaving : i);
      const int x = region.first_element - early_ + column + (enters ? a.x.radius : -a.x.radius);
      const int columns = enters ? region.elements + early_ : max(2 * a.x.radius, kWidestBareStrip);
      sources_[i] = unhoistable(column - i % 2 < columns ? a.x.source_if_reached(x) : kNoSource);
    }
    bool is_broken = false;
#pragma unroll
    for (int i = 0; i < kPixels; i += 2) {
      const int first = sources_[i];
      is_broken |=
          first < 0 ? sources_[i + 1] >= 0 : sources_[i + 1] != first + 1 || first % 2 != parity;
    }
    has_pairs_ = __any_sync(kAllLanes, is_broken) == 0;
  }

  /// How many windows come before the strip's first, so that the pairs are aligned.
  [[nodiscard]] __device__ __forceinline__ int early() const { return early_; }

  /// Of the lane's window `i`, among the warp's.
  static __device__ __forceinline__ int column_of(int i) {
    return i / 2 * kSegment + 2 * static_cast<int>(threadIdx.x % kWarpSize) + i % 2;
  }

  __device__ __forceinline__ void load(int offset) {
    const float* row = row_after(origin_, offset, step_);
    exists_ = true;
    bool in_pairs = has_pairs_;
    if (!plain_.holds(offset)) {
      const bool is_reached = static_cast<unsigned>(offset + a_.y.radius) <
                              static_cast<unsigned>(region_.rows + 2 * a_.y.radius);
      const int y = is_reached ? a_.y.source(region_.row(offset)) : kNoSource;
      exists_ = y >= 0;
      row = own_input(a_).row(max(y, 0));
      in_pairs = has_pairs_ && a_.in.pitch % 2 == 0;
    }
    if (in_pairs) {
#pragma unroll
      for (int i = 0; i < kPixels; i += 2)
        load_if_any(row, sources_[i], pixels_[i], pixels_[i + 1]);
    } else {
#pragma unroll
      for (int i = 0; i < kPixels; ++i) load_if_any(row, sources_[i], pixels_[i]);
    }
  }

  /// Loads the row at `next` as soon as the registers are free. The whole warp calls it.
  __device__ __forceinline__ void sum(float (&sums)[2 * kSegments], int next) {
    float pairs[kPixels / 2];
#pragma unroll
    for (int k = 0; k < kPixels / 2; ++k) pairs[k] = unhoistable(pixel(2 * k) + pixel(2 * k + 1));
    const float* const entering = pairs + kLeaving;
#pragma unroll
    for (int k = 0; k < kSegments; ++k) {
      sums[2 * k] = unhoistable(pairs[k] + pixel(2 * (kLeaving + k)));
      sums[2 * k + 1] = unhoistable(pixel(2 * k + 1) + entering[k]);
    }
    const bool exists = exists_;
    load(next);
#pragma unroll
    for (int k = 0; k < kSegments; ++k) {
      float between = kEmptySum<float>;
#pragma unroll
      for (int j = kLeaving + k - 1; j > k; --j) between += counts(j, k) ? pairs[j] : 0;
      between += sum_of_other_lanes(pairs[k] + between, entering[k] + between, sides_);
      sums[2 * k] = exists ? sums[2 * k] + between : 0;
      sums[2 * k + 1] = exists ? sums[2 * k + 1] + between : 0;
    }
  }

 private:
  static constexpr int kLast = kSegments - 1;
  /// The leaving segments go on until the entering ones start.
  static constexpr int kLeaving = 2 * kLargestBareRadius / kSegment;
  static constexpr int kPixels = 2 * (kLeaving + kSegments);

  /// Whether the lane's pair `j` lies between the ends of segment `k`. In a window that is narrower
  /// than the strip, the last leaving segment and the first entering one overlap.
  [[nodiscard]] __device__ __forceinline__ bool counts(int j, int k) const {
    if (j == kLast) return spare_ > 0;
    return j != kLeaving || k != kLast || 2 * a_.x.radius + column_of(0) >= kWidestBareStrip;
  }

  [[nodiscard]] __device__ __forceinline__ float pixel(int i) const {
    return kAttempt == Attempt::shrunk ? pixels_[i] * kShrink : pixels_[i];
  }

  const Arguments<float>& a_;
  const Region& region_;
  /// The row at offset 0, and the bytes to the next.
  const float* origin_ = nullptr;
  int step_ = 0;
  /// The offsets of the rows that need no border.
  Interval plain_;
  /// From the lane's last leaving pair to the first entering pixel.
  int spare_;
  int early_ = 0;
  unsigned sides_ = find_sides();
  int sources_[kPixels];
  /// Whether each lane can read its pairs whole, in every plain row.
  bool has_pairs_ = false;
  /// Those with no source stay zero.
  float pixels_[kPixels] = {};
  bool exists_ = false;
};

/// Each warp takes the same row of every step.
template <Attempt kAttempt>
__device__ __forceinline__ void fill_bare_ring(const Arguments<float>& a, const Region& region) {
  using Row = BareRow<kAttempt>;
  const int own = uniform(static_cast<int>(threadIdx.x) / kWarpSize);
  Row row(a, region, own + a.y.radius);
  Ring<float, 1> ring(a, 0);
  const int stride = kWordBytes * ring.stride();
  // Half of the lanes write their second window first, which lies in the other banks.
  const int swaps = static_cast<int>(threadIdx.x % kWarpSize) / (kWarpSize / 2);
  const int apart = unhoistable(swaps != 0 ? -1 : 1);
  const int column = unhoistable(Row::column_of(0) - row.early() + swaps);
  const int address = shared_address(kWordBytes * (a.plan.shared.ring + own) + column * stride);
  const auto write = [&](int first, int after, float sum) {
    if (static_cast<unsigned>(column + after) < static_cast<unsigned>(a.plan.strip_elements)) {
      at_address<float>(first + after * stride) = sum;
    }
  };
  row.load(first_offset(a) + own + a.y.radius);
  wait_at<kRingIsFilled>(a.plan.threads);
#pragma unroll 1
  for (int offset = first_offset(a); offset < region.rows; offset += kRows<float>) {
    float sums[2 * Row::kSegments];
    row.sum(sums, offset + kRows<float> + own + a.y.radius);
    const int first = unhoistable(address + kWordBytes * ring.entering_row());
    wait_at<kRingIsRead>(a.plan.threads);
#pragma unroll
    for (int k = 0; k < Row::kSegments; ++k) {
      write(first, k * kSegment, apart < 0 ? sums[2 * k + 1] : sums[2 * k]);
      write(first, k * kSegment + apart, apart < 0 ? sums[2 * k] : sums[2 * k + 1]);
    }
    wait_at<kRingIsFilled>(a.plan.threads);
    ring.move_on();
  }
}

}  // namespace stencils::sweep
