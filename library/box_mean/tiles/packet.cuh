// A thread's elements of one row: one access where rows are aligned and end with a whole packet,
// and otherwise one for each element.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "library/box_mean/mean.cuh"
#include "library/box_mean/tiles/arguments.cuh"
#include "library/box_mean/words.cuh"
#include "library/source_index.hpp"

namespace stencils::tiles {

template <class T>
using Unit =
    std::conditional_t<sizeof(T) == 1, Word, std::conditional_t<sizeof(T) == 2, uint2, uint4>>;

/// As it was loaded. Nothing touches it until it is summed, so that many loads can be in flight.
template <class T, bool kAligned>
struct Packet {
  Word words[kAligned ? kPacket / kPerWord<T> : kPacket];

  __device__ __forceinline__ NarrowSum<T> operator[](int j) const {
    return kAligned ? pixel_in<T>(words, j) : pixel_in<T>(words + j, 0);
  }
};

/// The image's columns from `element` on, in the rows round `top`. Outside the row they may be any,
/// unless the halo wraps.
template <class T, bool kAligned>
class Columns {
 public:
  __device__ __forceinline__ Columns(const Arguments<T>& a, int element, int top)
      : y_(a.y), top_(top), pitch_(static_cast<int>(a.in.pitch * int{sizeof(T)})) {
    const int size = a.x.size * a.in.channels;
#pragma unroll
    for (int j = 0; j < kSources; ++j) {
      const int source =
          near_source_index(element + j, size, a.halo_wraps ? Border::wrap : Border::zero);
      columns_[j] = pinned(a.in.data + max(source, 0));
    }
  }

  /// The packet `i` rows below `top`, which is known to be `above` it or not. Past the image's last
  /// window it may be any.
  [[nodiscard]] __device__ __forceinline__ Packet<T, kAligned> load(int i, bool above) const {
    return load_row(above ? y_.source_before_end(top_ + i) : y_.source_after_start(top_ + i));
  }

  [[nodiscard]] __device__ __forceinline__ Packet<T, kAligned> load(int i) const {
    return load_row(y_.source(top_ + i));
  }

  /// The lanes that share a sector share out its rows.
  __device__ __forceinline__ void prefetch_own_rows() const {
    constexpr int kLanes = 32 / sizeof(Unit<T>);
#pragma unroll
    for (int i = 0; i < kRows; i += kLanes) {
      const int row = top_ + i + static_cast<int>(threadIdx.x % kLanes);
      prefetch(row_after(columns_[0], min(row, y_.size - 1), pitch_));
    }
  }

  /// Zeros for `kNoSource`.
  [[nodiscard]] __device__ __forceinline__ Packet<T, kAligned> load_row(int row) const {
    // Loading a row that is then dropped takes fewer instructions than a load under a predicate.
    const auto inside = static_cast<int>(min(static_cast<unsigned>(row), y_.size - 1U));
    Packet<T, kAligned> packet{};
#pragma unroll
    for (int j = 0; j < kSources; ++j) {
      const T* const first = row_after(columns_[j], inside, pitch_);
      if constexpr (kAligned) {
        packet = detail::same_bits<Packet<T, true>>(__ldg(reinterpret_cast<const Unit<T>*>(first)));
      } else {
        packet.words[j] = bits_of(load_pixel(first));
      }
    }
    const Word kept = unhoistable(~(row >> 31));
#pragma unroll
    for (Word& word : packet.words) word &= kept;
    return packet;
  }

 private:
  static constexpr int kSources = kAligned ? 1 : kPacket;

  const NearAxis& y_;
  int top_;
  int pitch_;
  const T* columns_[kSources];
};

/// Writes `count` pixels, which `values` hold from `kByte` on.
template <bool kAligned, int kByte, class T>
__device__ __forceinline__ void store_packet(T* first, const Word (&values)[kPacket],
                                             [[maybe_unused]] int count) {
  if constexpr (kAligned) {
    Packet<T, true> packet;
#pragma unroll
    for (int i = 0; i < kPacket / kPerWord<T>; ++i)
      packet.words[i] = pack<T, kByte>(values + i * kPerWord<T>);
    *reinterpret_cast<Unit<T>*>(first) = detail::same_bits<Unit<T>>(packet);
  } else {
#pragma unroll
    for (int j = 0; j < kPacket; ++j) {
      if (j < count) first[j] = pixel_in<T>(values + j, kByte);
    }
  }
}

}  // namespace stencils::tiles
