// From the image to the ring. Borders and alignment end here.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/interval.cuh"
#include "library/box_mean/own_image.cuh"
#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/margins.cuh"
#include "library/device/addresses.cuh"
#include "library/device/async_copy.cuh"

namespace stencils::rings {

/// Loads rows, which are counted as offsets along the walk. Those that no window of the region
/// holds are zeros.
template <bool kAligned>
class Loader {
  /// Whole vectors reach up to two beyond a row, which is as many of the shortest rows.
  static constexpr int kOuterRows = 2;

 public:
  __device__ __forceinline__ Loader(const Arguments& a, const Region& region)
      : a_(a), region_(region), origin_(first_in_ring(a, region)), margins_(a, origin_) {
    image_ = pinned(own_input(a).data + own_start());
    own_ = shared_address(own_byte(0));
    const int elements = a.row_elements;
    const int slack = kAligned ? 0 : kVectorBytes - 1;
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      int element = origin_ + own_byte(piece);
      if (kAligned && a.border == Border::wrap && element < elements + a.plan.halo) {
        element = near_source_index(element, elements, Border::wrap);
      }
      const bool exists = element >= -slack && element < elements + slack;
      sources_[piece] = exists ? element : 0;
      sizes_[piece] = exists ? kVectorBytes : 0;
      shifted_[piece] = shared_address(min(own_byte(piece), a.plan.layout.columns - kVectorBytes));
    }
    const int outer = kAligned ? 0 : kOuterRows;
    const int behind = region.direction > 0 ? region.start_row : a.y.size - 1 - region.start_row;
    const int end_plain = min(a.y.size - outer - behind, region.rows + a.y.radius);
    plain_ = uniform(from_to(-min(behind - outer, a.y.radius), end_plain));
  }

  /// Starts the copy of the row at `offset`.
  __device__ __forceinline__ void start(int to, int offset) const {
    if (plain_.holds(offset)) {
      start_vectors(to, plain_pixels(offset));
      return;
    }
    const int row = source_row(offset);
    const Byte* const pixels = pixels_of(max(row, 0));
    if (kAligned || (row >= kOuterRows && row < a_.y.size - kOuterRows)) {
      start_vectors(to, pixels, row >= 0);
    } else {
      start_exactly(in_shared<Byte>(to), pixels - own_start(), row >= 0 ? a_.row_elements : 0);
    }
  }

  /// Completes that row, once it has arrived.
  __device__ __forceinline__ void finish(int row, int offset) const {
    int source = region_.row(offset);
    if (!kAligned && !plain_.holds(offset)) source = source_row(unhoistable(offset));
    finish_from(row, pixels_of(max(source, 0)), source >= 0);
  }

  /// The steps in which the row that lies `ahead` of their first is plain.
  [[nodiscard]] __device__ __forceinline__ int first_plain_step(int ahead) const {
    return steps_before(plain_.first - ahead);
  }
  [[nodiscard]] __device__ __forceinline__ int end_plain_step(int ahead) const {
    return steps_before(plain_.end() - ahead);
  }

  [[nodiscard]] __device__ __forceinline__ const Byte* plain_pixels(int offset) const {
    return pixels_of(region_.row(offset));
  }

  /// `start` for a row that needs no care at its ends.
  __device__ __forceinline__ void start_vectors(int to, const Byte* pixels,
                                                bool exists = true) const {
    // A vector that does not exist is not read. Only aligned rows wrap round.
    const Byte* const first = at_byte<Byte>(unit_holding<uint4>(pixels), 0);
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      start_vector_copy_if(own_byte(piece) < a_.plan.layout.row_bytes,
                           &at_address<Byte>(own_ + to, piece * kPieceBytes),
                           kAligned ? pixels + sources_[piece] : first + piece * kPieceBytes,
                           exists ? sizes_[piece] : 0);
    }
  }

  /// `finish` for a row that came from `pixels`.
  __device__ __forceinline__ void finish_from(int row, const Byte* pixels,
                                              bool exists = true) const {
    if (!kAligned) align(row, misalignment(pixels, kVectorBytes));
    margins_.fill(row, pixels, exists);
  }

 private:
  static constexpr int steps_before(int offset) {
    return ceil_div(offset < 0 ? 0 : offset, kStepRows);
  }

  [[nodiscard]] __device__ __forceinline__ int source_row(int offset) const {
    const bool is_reached = static_cast<unsigned>(offset + a_.y.radius) <
                            static_cast<unsigned>(region_.rows + 2 * a_.y.radius);
    const int row = a_.y.source(region_.row(offset));
    return is_reached ? row : kNoSource;
  }

  [[nodiscard]] __device__ __forceinline__ const Byte* pixels_of(int row) const {
    return row_after(image_, row, static_cast<int>(a_.in.pitch));
  }

  /// The element that this lane's pointers to a row point at.
  [[nodiscard]] __device__ __forceinline__ int own_start() const {
    return kAligned ? 0 : origin_ + own_byte(0);
  }

  /// Reads nothing but the row's `elements`. The vectors that its ends cut go a byte a lane.
  __device__ __forceinline__ void start_exactly(Byte* to, const Byte* pixels, int elements) const {
    const int first = origin_ - misalignment(pixels + origin_, kVectorBytes);
    const int row_bytes = a_.plan.layout.row_bytes;
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      const int element = first + own_byte(piece);
      if (own_byte(piece) >= row_bytes) break;
      if (element >= 0 && element + kVectorBytes <= elements) {
        start_vector_copy_if(true, to + own_byte(piece), pixels + element, kVectorBytes);
      } else {
        *at_byte<uint4>(to, own_byte(piece)) = {};
      }
    }
    __syncwarp();
    const int lane = static_cast<int>(threadIdx.x);
    const int element = lane < kVectorBytes ? lane : elements + lane - kWarpSize;
    const int byte = element - first;
    const int vector = first + (byte & -kVectorBytes);
    if (elements > 0 && byte >= 0 && byte < row_bytes &&
        (lane < kVectorBytes ? vector < 0 : vector + kVectorBytes > elements)) {
      to[byte] = pixels[element];
    }
  }

  __device__ __forceinline__ void align(int row, int shift) const {
    const int last = a_.plan.layout.columns - kVectorBytes;
    uint4 vectors[kPieces];
    __syncwarp();
    const auto read_from = [&](int first) {
#pragma unroll
      for (int piece = 0; piece < kPieces; ++piece) {
        const auto* const pair = &at_address<uint4>(shifted_[piece] + row);
        const uint4 low = pair[0];
        const uint4 high = pair[1];
        const Word words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
        const auto shifted = [&](int i) {
          return unhoistable(__funnelshift_r(words[first + i], words[first + i + 1], 8 * shift));
        };
        vectors[piece] = {shifted(0), shifted(1), shifted(2), shifted(3)};
      }
    };
    if ((shift & 8) != 0) {
      (shift & 4) != 0 ? read_from(3) : read_from(2);
    } else {
      (shift & 4) != 0 ? read_from(1) : read_from(0);
    }
    __syncwarp();
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      write_if(own_byte(piece) <= last, shifted_[piece] + row, vectors[piece]);
    }
  }

  const Arguments& a_;
  const Region& region_;
  const Byte* image_ = nullptr;
  /// The image's element at the start of the ring's rows.
  int origin_;
  Margins<kAligned> margins_;
  /// The elements of a row that this lane's vectors hold, and how many bytes of those it reads.
  int sources_[kPieces];
  int sizes_[kPieces];
  /// In the ring's first row, the addresses of its first vector and of those that it shifts.
  int own_ = 0;
  int shifted_[kPieces];
  /// The offsets of the rows that need no border, and may be read in whole vectors.
  Interval plain_;
};

}  // namespace stencils::rings
