// A column warp's way round the ring.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/starts.cuh"

namespace stencils::rings {

/// Where a lane's first two words lie among the block's columns, and its third if it has one. Spare
/// lanes repeat the last.
struct OwnColumns {
  int pair;
  int single;

  [[nodiscard]] constexpr int operator[](int index) const {
    return index < kPairColumns ? pair + index : single + index - kPairColumns;
  }

  static constexpr int kPairColumns = 2 * kWordBytes;
};

/// In aligned rows a pair is one read, so a warp's pairs lie side by side.
template <bool kAligned, int kColumns>
__device__ __forceinline__ OwnColumns own_columns(int columns, int warp) {
  constexpr int kPair = OwnColumns::kPairColumns;
  const int lane = static_cast<int>(threadIdx.x);
  const int first = warp * kWarpSize * kColumns;
  if (kAligned) {
    return {min(first + lane * kPair, columns - kPair),
            min(first + kWarpSize * kPair + lane * kWordBytes, columns - kWordBytes)};
  }
  const int pair = min(first + lane * kColumns, (columns - 1) / kColumns * kColumns);
  return {pair, pair + kPair};
}

/// Those of a lane's columns in one row.
template <int kColumns>
struct Pixels {
  Word words[kColumns / kWordBytes];
};

/// A row that enters the window, and the one that leaves after it.
template <int kColumns>
struct Exchange {
  Pixels<kColumns> entering;
  Pixels<kColumns> leaving;
};

/// Hands `use` what `read` returns for each row of a step. The column warps are the slowest stage,
/// so the reads stay `kAhead` rows ahead.
template <int kAhead, class Read, class Use>
__device__ __forceinline__ void in_turns(Read read, Use use) {
  constexpr int kAtOnce = 2;
  decltype(read(0)) rows[kStepRows];
#pragma unroll
  for (int first = -kAhead; first < kStepRows; first += kAtOnce) {
#pragma unroll
    for (int i = first; i >= 0 && i < first + kAtOnce; ++i) use(i, rows[i]);
#pragma unroll
    for (int i = first + kAhead; i < kStepRows && i < first + kAhead + kAtOnce; ++i)
      rows[i] = read(i);
  }
}

/// Each call takes a step. It hands `use` each row that enters, or after the warm-up each row's
/// index and its `Exchange`.
template <bool kAligned, int kColumns>
class Reader;

template <int kColumns>
class Reader<true, kColumns> {
 public:
  __device__ __forceinline__ Reader(const Layout& layout, OwnColumns own)
      : layout_(layout), own_{shared_address(own.pair), shared_address(own.single)} {}

  template <class Use>
  __device__ __forceinline__ void warm_up(Use use) {
#pragma unroll
    for (int i = 0; i < kStepRows; ++i) use(read(place_ + i * layout_.row_bytes));
    move_on();
  }

  template <class Use>
  __device__ __forceinline__ void step(Use use) {
    const int row_bytes = layout_.row_bytes;
    const int size = layout_.ring_bytes;
    int left = in_ring(place_ + size - layout_.to_last_use * row_bytes, size);
    in_turns<4>(
        [&](int i) {
          // The ring and the window, less its last row, are both an even number of rows.
          if (i != 0) left = i % 2 != 0 ? left + row_bytes : in_ring(left + row_bytes, size);
          const Exchange<kColumns> rows{read(place_ + i * row_bytes), read(left)};
          if (i == kStepRows - 1) move_on();
          return rows;
        },
        use);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Pixels<kColumns> read(int place) const {
    const uint2 pair = at_address<uint2>(own_.pair + place);
    Pixels<kColumns> row{{pair.x, pair.y}};
    if constexpr (kColumns > OwnColumns::kPairColumns)
      row.words[2] = at_address<Word>(own_.single + place);
    return row;
  }

  __device__ __forceinline__ void move_on() {
    place_ = in_ring(place_ + layout_.step_rows * layout_.row_bytes, layout_.ring_bytes);
  }

  const Layout& layout_;
  OwnColumns own_;
  int place_ = 0;
};

template <int kColumns>
class Reader<false, kColumns> {
 public:
  __device__ __forceinline__ Reader(const Layout& layout, OwnColumns own)
      : layout_(layout), own_(shared_address(own.pair)) {
    read_starts();
  }

  template <class Use>
  __device__ __forceinline__ void warm_up(Use use) {
#pragma unroll
    for (const Start start : entering_.rows) use(read(start));
    move_on();
  }

  template <class Use>
  __device__ __forceinline__ void step(Use use) {
    in_turns<6>(
        [&](int i) {
          const Exchange<kColumns> rows{read(entering_.rows[i]), read(leaving_.rows[i])};
          if (i == kStepRows - 1) move_on();
          return rows;
        },
        use);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Pixels<kColumns> read(Start start) const {
    const Word* words = &at_address<Word>(own_ + start.word());
    Pixels<kColumns> row;
#pragma unroll
    for (Word& word : row.words) {
      word = __funnelshift_r(words[0], words[1], start.bits);
      ++words;
    }
    return row;
  }

  __device__ __forceinline__ void read_starts() {
    const auto* const starts = in_shared<Start>(layout_.starts) + row_;
    entering_ = *at_byte<StepStarts>(starts, 0);
    leaving_ = *at_byte<StepStarts>(starts + layout_.ring_rows, 0);
  }

  __device__ __forceinline__ void move_on() {
    row_ = in_ring(row_ + layout_.step_rows, layout_.ring_rows);
    read_starts();
  }

  const Layout& layout_;
  int own_;
  int row_ = 0;
  StepStarts entering_{};
  StepStarts leaving_{};
};

}  // namespace stencils::rings
