// From the image to the ring. Borders end here.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/box_mean/interval.cuh"
#include "library/box_mean/own_image.cuh"
#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/margins.cuh"
#include "library/box_mean/rings/starts.cuh"
#include "library/device/addresses.cuh"
#include "library/device/async_copy.cuh"

namespace stencils::rings {

/// Loads rows, which are counted as offsets along the walk. Those that no window of the region
/// holds are zeros.
template <bool kAligned, int kPieces>
class Loader {
  /// Whole vectors reach up to two beyond a row, which is as many of the shortest rows.
  static constexpr int kOuterRows = 2;

 public:
  __device__ __forceinline__ Loader(const Arguments& a, const Region& region)
      : a_(a),
        region_(region),
        origin_(first_column(a, region) - a.plan.layout.gap),
        margins_(a, first_column(a, region)),
        starts_(a.plan.layout) {
    image_ = pinned(own_input(a).data + origin_);
    own_ = shared_address(own_byte(0));
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) find_source(piece);
    const int outer = kAligned ? 0 : kOuterRows;
    const int behind = region.rows_behind(a.y.size);
    const int end_plain = min(a.y.size - outer - behind, region.rows + a.y.radius);
    plain_ = uniform(from_to(-min(behind - outer, a.y.radius), end_plain));
  }

  /// Starts the copy of the row at `offset` to the ring's row `to`.
  __device__ __forceinline__ void start(int to, int offset) const {
    if (plain_.holds(offset)) {
      start_plain(to, offset);
      return;
    }
    const int row = source_row(offset);
    const Byte* const pixels = pixels_of(max(row, 0));
    if (kAligned || row < 0 || (row >= kOuterRows && row < a_.y.size - kOuterRows)) {
      start_vectors(to, pixels, row >= 0);
    } else {
      start_exactly(to, pixels);
    }
  }

  /// Completes a `row` of the ring, once it has arrived. The whole warp calls it.
  __device__ __forceinline__ void finish(int row) const {
    if (margins_.are_empty()) return;
    // Each lane has waited only for its own copies.
    __syncwarp();
    const Layout& layout = a_.plan.layout;
    const int place = kAligned ? row * layout.row_bytes : starts_.place_of(row) - layout.gap;
    margins_.fill(&at_address<Byte>(shared_address(place)));
  }

  /// The steps in which the row that lies `ahead` of their first is plain.
  [[nodiscard]] __device__ __forceinline__ int first_plain_step(int ahead) const {
    return steps_before(plain_.first - ahead);
  }
  [[nodiscard]] __device__ __forceinline__ int end_plain_step(int ahead) const {
    return steps_before(plain_.end() - ahead);
  }

  __device__ __forceinline__ void start_plain(int to, int offset) const {
    start_vectors(to, pixels_of(region_.row(offset)), true);
  }

 private:
  static constexpr int steps_before(int offset) {
    return ceil_div(offset < 0 ? 0 : offset, kStepRows);
  }

  /// Whether the `vector` at an element can hold one of so many from `first`, however it is
  /// shifted.
  static constexpr bool meets(int vector, int first, int count) {
    constexpr int kSlack = kAligned ? 0 : kVectorBytes - 1;
    return vector >= first - kSlack && vector < first + count + kSlack;
  }

  __device__ __forceinline__ void find_source(int piece) {
    const Layout& layout = a_.plan.layout;
    const int elements = a_.row_elements;
    int vector = origin_ + own_byte(piece);
    bool is_read = false;
    if (meets(vector, 0, elements)) {
      is_read = meets(vector, origin_ + layout.gap, layout.columns);
    } else if (a_.border == Border::wrap) {
      const bool is_before = vector < 0;
      vector += (is_before ? 1 : -1) * (elements + layout.gap);
      is_read = meets(vector, 0, is_before ? elements : min(elements, a_.plan.halo));
    }
    sources_[piece] = unhoistable(std::int64_t{vector - origin_});
    sizes_[piece] = is_read ? kVectorBytes : 0;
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

  /// Tells the column warps where the ring's row `to` will start.
  __device__ __forceinline__ void announce(int to, const Byte* pixels) const {
    if (kAligned) return;
    const int shift = misalignment(pixels, kVectorBytes);
    starts_.write(to, to * a_.plan.layout.row_bytes + a_.plan.layout.gap + shift);
  }

  /// For a row that needs no care at its ends. Unless it `exists`, it is not read.
  __device__ __forceinline__ void start_vectors(int to, const Byte* pixels, bool exists) const {
    const int row_bytes = a_.plan.layout.row_bytes;
    announce(to, pixels);
    const Byte* const first = kAligned ? pixels : at_byte<Byte>(unit_holding<uint4>(pixels), 0);
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      start_vector_copy_if(own_byte(piece) < row_bytes,
                           &at_address<Byte>(own_ + to * row_bytes, piece * kPieceBytes),
                           first + sources_[piece], exists ? sizes_[piece] : 0);
    }
  }

  /// Reads nothing but the row's elements. The vectors that its ends cut go a byte a lane.
  __device__ __forceinline__ void start_exactly(int to, const Byte* pixels) const {
    const int row_bytes = a_.plan.layout.row_bytes;
    const int elements = a_.row_elements;
    const int lane = static_cast<int>(threadIdx.x);
    announce(to, pixels);
    const int shift = misalignment(pixels, kVectorBytes);
    const Byte* const row = pixels - origin_;
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      Byte* const vectors = in_shared<Byte>(to * row_bytes + piece * kPieceBytes);
      const bool is_in_row = own_byte(piece) < row_bytes;
      const int first = origin_ + static_cast<int>(sources_[piece]) - shift;
      const bool is_cut =
          is_in_row && sizes_[piece] != 0 && (first < 0 || first + kVectorBytes > elements);
      start_vector_copy_if(is_in_row && !is_cut, vectors + own_byte(0), row + first, sizes_[piece]);
#pragma unroll 1
      for (unsigned cut = __ballot_sync(kAllLanes, is_cut); cut != 0; cut &= cut - 1) {
        const int owner = __ffs(static_cast<int>(cut)) - 1;
        const int element = __shfl_sync(kAllLanes, first, owner) + lane;
        const Byte pixel = element >= 0 && element < elements ? row[element] : 0;
        if (lane < kVectorBytes) vectors[owner * kVectorBytes + lane] = pixel;
      }
    }
  }

  const Arguments& a_;
  const Region& region_;
  const Byte* image_ = nullptr;
  /// The image's element at the start of a row that is not shifted.
  int origin_;
  Margins margins_;
  StartWriter starts_;
  /// Where this lane's vectors lie from the first of a row, and how many bytes of each it reads.
  std::int64_t sources_[kPieces];
  int sizes_[kPieces];
  /// The address of its first vector in the ring's first row.
  int own_ = 0;
  /// The offsets of the rows that need no border, and may be read in whole vectors.
  Interval plain_;
};

}  // namespace stencils::rings
