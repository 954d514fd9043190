// The running column sums of a block of integers, which live in shared memory: one row of a tile,
// as wide as the strip and its halo.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/bands/arguments.cuh"
#include "library/box_mean/bands/packet.cuh"
#include "library/device/launch.cuh"

namespace stencils::bands {

template <class T, int kChannels>
class IntegerColumns {
  static constexpr int kLength = runs::kLength<T>;
  static constexpr int kPlanes = kLength / 4;

 public:
  /// For the outputs from `first` to before `end`, in the row's elements.
  __device__ __forceinline__ IntegerColumns(const Arguments<T>& a, int first, int end)
      : a_(a), tile_(kLength, a.plan.columns / kLength) {
    const int reach = a.x.radius * kChannels;
    origin_ = first - round_up(reach, kLength);
    end_ = end + reach;
    if (adds_zeros(a_.border)) origin_ = max(origin_, 0);
    find_ragged_element();
    left_copy_ = find_copy(first_copied());
    right_copy_ = find_copy(size());
  }

  /// The row's element at the start of the tile.
  [[nodiscard]] __device__ __forceinline__ int origin() const { return origin_; }

  __device__ __forceinline__ void start(int band) const {
    const int thread = static_cast<int>(threadIdx.x);
    if (thread < kPlanes * tile_.padding()) {
      shared_at<uint4>(
          0)[thread / tile_.padding() * tile_.plane_stride() + thread % tile_.padding()] = {};
    }
    const std::uint32_t* const starts = own_image(a_).starts(band);
#pragma unroll 8
    for (int column = thread; column < a_.plan.columns; column += static_cast<int>(blockDim.x)) {
      const int source = start_source(origin_ + column);
      *shared_at<Word>(tile_.word(column)) = source >= 0 ? starts[source] : 0;
    }
  }

  /// Moves the window down to row `y`. The whole block calls it, and may then read the tile.
  __device__ __forceinline__ void step(int y) const {
    const Row entering = find_row(y + a_.y.radius);
    const Row leaving = find_row(y - a_.y.radius - 1);
    Word added = 0;
    Word subtracted = 0;
    if (ragged_source_ >= 0) {
      if (entering.exists) added = __ldg(entering.pixels + ragged_source_);
      if (leaving.exists) subtracted = __ldg(leaving.pixels + ragged_source_);
    }
    a_.aligned ? step_packets<true>(entering, leaving) : step_packets<false>(entering, leaving);
    if (ragged_source_ >= 0) *shared_at<Word>(ragged_word_) += added - subtracted;
    __syncthreads();
    if (!adds_zeros(a_.border) && a_.border != Border::wrap) copy_border();
  }

 private:
  struct Row {
    /// Whether the border has it add anything.
    bool exists;
    const T* pixels;
    /// The row of the next step, if that exists.
    const T* next;
  };

  [[nodiscard]] __device__ __forceinline__ int size() const { return a_.x.size * kChannels; }

  [[nodiscard]] __device__ __forceinline__ int wrapped(int element) const {
    return element + (element < 0 ? size() : 0) - (element >= size() ? size() : 0);
  }

  /// A packet that wraps round is stepped whole, so its columns that no window holds must start
  /// right too: a negative sum would break the bound on a run's change.
  [[nodiscard]] __device__ __forceinline__ int start_source(int element) const {
    if (a_.border != Border::wrap) return source_element<kChannels>(a_.x, element);
    return wrapped(element) < size() ? wrapped(element) : kNoSource;
  }

  /// The columns that are summed from pixels. The others are zero, or copied from these.
  [[nodiscard]] __device__ __forceinline__ int first_loaded() const {
    return a_.border == Border::wrap ? origin_ : max(origin_, 0);
  }

  [[nodiscard]] __device__ __forceinline__ int end_loaded() const {
    return a_.border == Border::wrap ? end_ : min(end_, size());
  }

  /// How far a packet must stay from the ends of the row, for its vectors to lie within it.
  static constexpr int margin(bool aligned) { return aligned ? 0 : kLength; }

  /// Up to three packets at each seam between two repeats of the row cannot be read as vectors. A
  /// thread takes one of their elements.
  __device__ __forceinline__ void find_ragged_element() {
    constexpr int kSeamThreads = 3 * kLength;
    static_assert(4 * kSeamThreads <= kThreadStep);
    const int thread = static_cast<int>(threadIdx.x);
    if (thread >= 4 * kSeamThreads) return;
    const int seam = (thread / kSeamThreads - 1) * size();
    const int distance = margin(a_.aligned);
    const int element = ((seam - distance) & -kLength) + thread % kSeamThreads;
    const int packet = element & -kLength;
    // In a short row, the seam before may have the same packet.
    const bool is_taken = thread >= kSeamThreads && packet < seam - size() + distance;
    if (packet >= seam + distance || is_taken || element < first_loaded() ||
        element >= end_loaded()) {
      return;
    }
    ragged_source_ = source_element<kChannels>(a_.x, element);
    ragged_word_ = tile_.word(element - origin_);
  }

  [[nodiscard]] __device__ __forceinline__ Row find_row(int position) const {
    const int row = a_.y.source(position);
    const int next = a_.y.source(position + 1);
    const auto exists = [&](int index) {
      return static_cast<unsigned>(index) < static_cast<unsigned>(a_.y.size);
    };
    // The first step takes out a row that no window reaches, and so the table has left out.
    const int adds = exists(row) && position >= -a_.y.radius;
    return {unhoistable(adds) != 0, pinned(own_input(a_).row(max(row, 0))),
            pinned(own_input(a_).row(exists(next) ? next : 0))};
  }

  template <bool kAligned>
  __device__ __forceinline__ void step_packets(const Row& entering, const Row& leaving) const {
    /// The packets whose loads are in flight together.
    constexpr int kBatch = kAligned ? 3 : 2;
    const int stride = static_cast<int>(blockDim.x) * kLength;
    const int end = end_loaded();
#pragma unroll 1
    for (int first = first_loaded() + static_cast<int>(threadIdx.x) * kLength; first < end;
         first += kBatch * stride) {
      Packet<T, kAligned> added[kBatch];
      Packet<T, kAligned> subtracted[kBatch];
      bool is_whole[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        const int element = first + i * stride;
        const int source = wrapped(element);
        is_whole[i] = element < end && source >= margin(kAligned) &&
                      source + kLength + margin(kAligned) <= size();
        if (!is_whole[i]) continue;
        if (entering.exists) added[i].load(entering.pixels + source);
        if (leaving.exists) subtracted[i].load(leaving.pixels + source);
        prefetch(entering.next + source);
        prefetch(leaving.next + source);
      }
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        const unsigned column = first + i * stride - origin_;
        if (is_whole[i]) update(column / kLength, added[i], subtracted[i]);
      }
    }
  }

  template <class Packet>
  __device__ __forceinline__ void update(unsigned slot, const Packet& entering,
                                         const Packet& leaving) const {
    uint4* const quads = shared_at<uint4>(0) + tile_.padding() + slot;
    std::uint32_t sums[kLength];
#pragma unroll
    for (int q = 0; q < kPlanes; ++q) {
      const uint4 quad = quads[q * tile_.plane_stride()];
      sums[4 * q] = quad.x;
      sums[4 * q + 1] = quad.y;
      sums[4 * q + 2] = quad.z;
      sums[4 * q + 3] = quad.w;
    }
    Word added[kVectorWords];
    Word subtracted[kVectorWords];
    entering.read(added);
    leaving.read(subtracted);
#pragma unroll
    for (int i = 0; i < kVectorWords; ++i) {
      add_pixels<T>(sums + i * kPerWord<T>, added[i], Second::subtract, subtracted[i]);
    }
#pragma unroll
    for (int q = 0; q < kPlanes; ++q) {
      quads[q * tile_.plane_stride()] = {sums[4 * q], sums[4 * q + 1], sums[4 * q + 2],
                                         sums[4 * q + 3]};
    }
  }

  /// Copying the sums of columns inside the image is far cheaper than gathering pixels. Under
  /// `wrap` those columns may be in another block's tile.
  __device__ __forceinline__ void copy_border() const {
    if (first_copied() >= 0 && end_ <= size()) return;
    copy_columns(first_copied(), 0, left_copy_);
    copy_columns(size(), end_, right_copy_);
    __syncthreads();
  }

  [[nodiscard]] __device__ __forceinline__ int first_copied() const {
    return max(origin_, -a_.x.radius * kChannels);
  }

  /// The thread's first copy among the columns from `first` on: the word that it reads, above the
  /// one that it writes. Every row has the same.
  [[nodiscard]] __device__ __forceinline__ Word find_copy(int first) const {
    const int element = first + static_cast<int>(threadIdx.x);
    // A strip may start within the last pixel, and then lacks the mirror image of its other
    // channels.
    const Word source = tile_.word(max(source_element<kChannels>(a_.x, element) - origin_, 0));
    return unhoistable(source << 16 | tile_.word(element - origin_));
  }

  /// A block's width is a whole number of pixels and of runs, so both addresses step evenly.
  __device__ __forceinline__ void copy_columns(int first, int end, Word copy) const {
    const int threads = static_cast<int>(blockDim.x);
    const int step = threads / kPlanes;
    const int source_step = a_.border == Border::replicate ? 0 : -step;
    const Word* source = shared_at<Word>(static_cast<int>(copy >> 16));
    Word* target = shared_at<Word>(static_cast<int>(copy & 0xffff));
#pragma unroll 1
    for (int left = end - first - static_cast<int>(threadIdx.x); left > 0; left -= threads) {
      *target = *source;
      source += source_step;
      target += step;
    }
  }

  const Arguments<T>& a_;
  runs::TileLayout tile_;
  int origin_;
  /// Where the columns end that any window holds.
  int end_;
  int ragged_source_ = kNoSource;
  int ragged_word_ = 0;
  Word left_copy_;
  Word right_copy_;
};

}  // namespace stencils::bands
