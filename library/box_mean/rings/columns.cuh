// From the ring to the tiles. A thread keeps the running sums of its columns, two in a word.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/barriers.cuh"
#include "library/box_mean/rings/readers.cuh"

namespace stencils::rings {

template <int kColumns>
class ColumnSums {
  using Row = Pixels<kColumns>;

 public:
  /// For a block whose first column is the image's `element`. Where the border adds nothing, those
  /// beside the image stay 0, whatever the ring holds there.
  __device__ __forceinline__ ColumnSums(const Arguments& a, int element, OwnColumns own) {
    const auto byte = [&](int i) -> Word {
      constexpr Word kZero = 4;
      const bool is_beside = element + own[i] < 0 || element + own[i] >= a.row_elements;
      return a.adds_zeros && is_beside ? kZero : i % kWordBytes;
    };
#pragma unroll
    for (int i = 0; i < kPairs; ++i) {
      selectors_[i] = unhoistable(0x4040 | byte(2 * i) | byte(2 * i + 1) << 8);
    }
  }

  __device__ __forceinline__ void add(const Row& entering) {
#pragma unroll
    for (int i = 0; i < kPairs; ++i) sums_[i] += pair(entering, i);
  }

  /// No half carries into the other, as the result is again the sum of up to 257 bytes.
  __device__ __forceinline__ void move(const Row& entering, const Row& leaving) {
#pragma unroll
    for (int i = 0; i < kPairs; ++i) sums_[i] += pair(entering, i) - pair(leaving, i);
  }

  /// To the addresses of the lane's columns in a tile.
  template <bool kAligned>
  __device__ __forceinline__ void write(int pair, int single) const {
    constexpr bool kHasSingle = kColumns > OwnColumns::kPairColumns;
    if (kAligned || !kHasSingle) {
      at_address<uint4>(pair) = {sums_[0], sums_[1], sums_[2], sums_[3]};
    } else {
      at_address<uint2>(pair, 0) = {sums_[0], sums_[1]};
      at_address<uint2>(pair, 1) = {sums_[2], sums_[3]};
    }
    if constexpr (kHasSingle) at_address<uint2>(single) = {sums_[4], sums_[5]};
  }

 private:
  static constexpr int kPairs = kColumns / 2;

  [[nodiscard]] __device__ __forceinline__ Word pair(const Row& pixels, int index) const {
    return pick_bytes(pixels.words[index / 2], 0, selectors_[index]);
  }

  Word sums_[kPairs] = {};
  Word selectors_[kPairs];
};

template <bool kAligned, int kColumns>
__device__ __forceinline__ void sum_columns(const Arguments& a, const Region& region, int warp) {
  const Plan& plan = a.plan;
  const Layout& layout = plan.layout;
  const int end = region.steps + kDrainingSteps;
  const OwnColumns own = own_columns<kAligned, kColumns>(layout.columns, warp);
  const int pair = shared_address(2 * own.pair);
  const int single = kAligned ? shared_address(2 * own.single) : pair + 2 * (own.single - own.pair);
  ColumnSums<kColumns> sums(a, first_column(a, region), own);
  wait_for_starts(plan);
  if (warp * kWarpSize * kColumns >= layout.columns) {
    sit_out(-plan.warm_up_steps, end);
    return;
  }
  Reader<kAligned, kColumns> reader(layout, own);
#pragma unroll 1
  for (int step = -plan.warm_up_steps; step < 0; ++step) {
    wait_before(step);
    reader.warm_up([&](const auto& entering) { sums.add(entering); });
  }

  // A window's first row is taken out only as the next row enters.
  Pixels<kColumns> left_over = {};
#pragma unroll 1
  for (int step = 0; step < region.steps; ++step) {
    wait_before(step);
    reader.step([&](int row, const Exchange<kColumns>& rows) {
      const int place = layout.tile_of(step) + row * layout.tile_row_bytes;
      sums.move(rows.entering, left_over);
      sums.template write<kAligned>(pair + place, single + place);
      left_over = rows.leaving;
    });
  }
  sit_out(region.steps, end);
}

}  // namespace stencils::rings
