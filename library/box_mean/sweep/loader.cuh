// Global memory to registers. Borders and alignment end here: the sums see only packets.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/interval.cuh"
#include "library/box_mean/overflow.cuh"
#include "library/box_mean/sweep/block.cuh"

namespace stencils::sweep {

/// A step's packets as they arrive. Nothing touches them until the step, so that the loads stay in
/// flight: an unaligned packet is still three words here.
template <class T>
struct Loaded {
  Packet<T> packets[kRows<T>];
  Word ends[kRows<T>];
  /// How far the first packet lies into its first word, or -1 if the packets are complete.
  int misalignment;
};

/// Reads a thread's packet from the rows of a step.
///
/// An integer packet is read as whole words, and at a row's end takes in some bytes from between
/// the image's rows, which `TileBorder` replaces. No read leaves the span from the first pixel to
/// the last.
template <class T, int kChannels, bool kAligned>
class Loader {
  using Rows = Packet<T>[kRows<T>];

 public:
  __device__ __forceinline__ Loader(const Arguments<T>& a, const Region& region)
      : a_(a),
        region_(region),
        step_(static_cast<int>(region.direction * a.in.pitch * int{sizeof(T)})) {
    const int start = first_element(threadIdx.x);
    const int row_elements = a.x.size * kChannels;
    const int reach = a.x.radius * kChannels;
    const bool needed = start < region.first_element + region.elements + reach;
    if constexpr (kIsFloat<T>) {
      source_ = needed ? source_element<kChannels>(a.x, start) : kNoSource;
    } else {
      const bool wraps = a.border == Border::wrap;
      source_ = start;
      if (wraps && start < 0) source_ += row_elements;
      if (wraps && start >= row_elements) source_ -= row_elements;
      // Rows of a few bytes are too short to take the excess of a read.
      gathers_ = (wraps && (source_ < 0 || source_ + kPacket<T> > row_elements)) ||
                 row_elements < 2 * kPacket<T>;
      if (gathers_ && wraps) source_ = 0;
      if (!needed || source_ < 0 || source_ >= row_elements) source_ = kNoSource;
      constexpr int kExcess = kAligned ? 0 : kPerWord<T>;
      overreads_ = source_ < kExcess || source_ + kPacket<T> + kExcess > row_elements;
    }
    origin_ = own_input(a).row(region.start_row) + max(source_, 0);

    const int margin = overreads_ ? 1 : 0;
    const int behind = region.rows_behind(a.y.size);
    const int end_plain = a.y.size - margin - behind - kRows<T> + 1;
    const bool plain = source_ >= 0 && !gathers_ && is_short_step(a.in.pitch * int{sizeof(T)});
    plain_ = from_to(-min(behind - margin, a.y.radius), end_plain);
    if (!plain) plain_.count = 0;
  }

  /// Rows that no window of the region holds are zero, or anything at all past the last.
  __device__ __forceinline__ void load(int offset, Loaded<T>& loaded) const {
    Rows& packets = loaded.packets;
    loaded.misalignment = -1;
    if (plain_.holds(offset)) {
      const int step = unhoistable(step_);
      const T* const first = row_after(origin_, offset, step);
      if constexpr (kAligned) {
#pragma unroll
        for (int i = 0; i < kRows<T>; ++i) packets[i] = whole_packet(row_after(first, i, step));
      } else {
        start_shifted(first, step, loaded);
      }
      return;
    }
#pragma unroll
    for (Packet<T>& packet : packets) packet = {};
    if (source_ >= 0) load_through_border(offset, unhoistable(source_), packets);
  }

  /// Once for each load.
  template <Attempt kAttempt>
  __device__ __forceinline__ void finish(Loaded<T>& loaded) const {
    if constexpr (kIsFloat<T>) {
#pragma unroll
      for (float& packet : loaded.packets) {
        const Word bits = __float_as_uint(packet);
        packet = pixel_in<T>(&bits, 0);
        if (kAttempt == Attempt::shrunk) packet *= kShrink;
      }
    } else if constexpr (!kAligned) {
      if (loaded.misalignment >= 0) {
#pragma unroll
        for (int i = 0; i < kRows<T>; ++i) {
          loaded.packets[i] = join(loaded.packets[i], loaded.ends[i],
                                   loaded.misalignment + i * (step_ & (kWordBytes - 1)));
        }
      }
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ int first_element(unsigned thread) const {
    return region_.first_element - a_.plan.lead + static_cast<int>(thread) * kPacket<T>;
  }

  static __device__ __forceinline__ void start_shifted(const T* first, int step,
                                                       Loaded<T>& loaded) {
    loaded.misalignment = misalignment(first, kWordBytes);
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) {
      const Word* const words = unit_holding<Word>(row_after(first, i, step));
      loaded.packets[i] = {__ldg(words), __ldg(words + 1)};
      loaded.ends[i] = __ldg(words + 2);
    }
  }

  /// The packet that starts `bytes`, modulo a word, into three words.
  static __device__ __forceinline__ uint2 join(uint2 start, Word end, int bytes) {
    return {__funnelshift_r(start.x, start.y, 8 * bytes), __funnelshift_r(start.y, end, 8 * bytes)};
  }

  __device__ __forceinline__ void load_through_border(int offset, int source, Rows& packets) const {
    int rows[kRows<T>];
    int highest = kNoSource;
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) {
      const bool needed = static_cast<unsigned>(offset + i + a_.y.radius) <
                          static_cast<unsigned>(region_.rows + 2 * a_.y.radius);
      const int row = a_.y.source(region_.row(offset + i));
      rows[i] = needed ? row : kNoSource;
      highest = max(highest, rows[i]);
    }
    if (highest < 0) return;
    if constexpr (!kIsFloat<T>) {
      if (gathers_ || overreads_) gather(rows, packets);
    }
#pragma unroll
    for (int i = 0; i < kRows<T>; ++i) {
      if (rows[i] >= 0) packets[i] = whole_packet(own_input(a_).row(rows[i]) + source);
    }
  }

  /// Reads the packets that cannot be read whole an element at a time, and strikes out their rows.
  /// A row that the border repeats is read once.
  __device__ __forceinline__ void gather(int (&rows)[kRows<T>], Rows& packets) const {
#pragma unroll 1
    for (;;) {
      int next = kNoSource;
#pragma unroll
      for (const int row : rows) {
        if (gathers_ || row == 0 || row == a_.y.size - 1) next = max(next, row);
      }
      if (next < 0) return;
      const T* const pixels = own_input(a_).row(next);
      const int start = first_element(unhoistable(threadIdx.x));
      Word values[kPacket<T>];
#pragma unroll
      for (int k = 0; k < kPacket<T>; ++k) {
        const int source = source_element<kChannels>(a_.x, start + k);
        values[k] = source >= 0 ? __ldg(pixels + source) : 0;
      }
#pragma unroll
      for (int i = 0; i < kRows<T>; ++i) {
        if (rows[i] != next) continue;
        packets[i] = {pack<T>(values), pack<T>(values + kPerWord<T>)};
        rows[i] = kNoSource;
      }
    }
  }

  static __device__ __forceinline__ Packet<T> whole_packet(const T* first) {
    if constexpr (kIsFloat<T>) {
      return __uint_as_float(bits_of(load_pixel(first)));
    } else if constexpr (kAligned) {
      return __ldg(reinterpret_cast<const Packet<T>*>(first));
    } else {
      const Word* const words = unit_holding<Word>(first);
      return join({__ldg(words), __ldg(words + 1)}, __ldg(words + 2),
                  misalignment(first, kWordBytes));
    }
  }

  const Arguments<T>& a_;
  const Region& region_;
  /// The image's element that stands at the start of the packet, if any.
  int source_;
  /// Whether the packet is not one piece of a row.
  bool gathers_ = false;
  /// Whether reading it whole takes bytes from outside its row.
  bool overreads_ = false;
  /// The packet at offset 0, and the bytes to the next.
  const T* origin_;
  int step_;
  /// The offsets of the steps that need no border.
  Interval plain_;
};

}  // namespace stencils::sweep
