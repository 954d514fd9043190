// What differs from one panel to the next. A few threads work that out ahead for the whole block.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/panels/arguments.cuh"

namespace stencils::panels {

/// The panel's own pixels. Its rows count through all its images; past the last panel it has none.
struct alignas(kVectorBytes) Extent {
  int left;
  int pixels;
  int top;
  int rows;
};

/// Those pixels and what lies round them, as far as the image goes.
struct alignas(kVectorBytes) Source {
  const Byte* from;
  int place;
  /// A range counts as one row.
  int rows;
  int row_bytes;
  /// How many rows at each end lie so near the input's that it lacks the whole vectors round them.
  std::int16_t first_exact;
  std::int16_t last_exact;
  /// Whether the tables of the block's panel before will not do.
  int needs_tables;
  /// How far after the input's place the corner would lie if the image went on.
  int corner;
};

struct alignas(kVectorBytes) Target {
  Byte* to;
  int place;
  int image;
};

struct Panel {
  Extent extent;
  Source source;
  Target target;
};

static_assert(sizeof(Panel) == kPanelBytes);

/// The one that the block makes in its `turn`.
template <class T>
__device__ __forceinline__ Panel& panel_of(const Arguments<T>& a, unsigned turn) {
  return in_shared<Panel>(a.plan.layout.panels)[turn % (2 * kPanelsAtOnce)];
}

__device__ __forceinline__ int whole_vectors(int bytes) {
  return bytes & -kVectorBytes;
}

/// Enough for a row that starts anywhere in its first vector.
template <class T>
__device__ __forceinline__ int bytes_of_load(int row_bytes) {
  return whole_vectors(row_bytes + 2 * kVectorBytes - 1 - int{sizeof(T)});
}

template <class T>
__device__ __forceinline__ Source source_of(const Arguments<T>& a, const Extent& own, int image) {
  const Cut& cut = a.plan.cut;
  const Buffer& buffer = a.plan.layout.input;
  const int pixel_bytes = a.in.channels * int{sizeof(T)};
  const int above = min(own.top, cut.halo);
  const int before = min(own.left, cut.margin);
  Source s{};
  s.rows = above + own.rows + min(max(a.y.size - own.top - cut.rows, 0), cut.halo);
  s.row_bytes = (before + min(a.x.size - own.left, cut.pixels + cut.margin)) * pixel_bytes;
  s.from = at_byte<Byte>(a.in.row(own.top - above) + image * a.batch.in_stride,
                         (own.left - before) * pixel_bytes);
  const int missing = (cut.halo - above) * buffer.pitch + (cut.margin - before) * pixel_bytes;
  s.corner = (misalignment(s.from, kVectorBytes) - missing) & (kVectorBytes - 1);
  s.place = buffer.place + s.corner + missing;
  if (buffer.is_range) {
    s.row_bytes *= s.rows;
    s.rows = 1;
  }
  const auto start_of = [&](int row) {
    const Byte* const first = row_after(s.from, row, a.in_pitch());
    return first - at_byte<Byte>(a.in.data, 0) - misalignment(first, kVectorBytes);
  };
  const auto last_start =
      at_byte<Byte>(a.in_end, 0) - at_byte<Byte>(a.in.data, 0) - bytes_of_load<T>(s.row_bytes);
#pragma unroll 1
  while (s.first_exact < s.rows && start_of(s.first_exact) < 0) ++s.first_exact;
#pragma unroll 1
  while (s.first_exact + s.last_exact < s.rows &&
         start_of(s.rows - 1 - s.last_exact) > last_start) {
    ++s.last_exact;
  }
  return s;
}

/// Works out the block's panels from its turn `first` on. The whole block calls it.
template <class T>
__device__ __forceinline__ void look_ahead(const Arguments<T>& a, unsigned first) {
  // The first warp is busy with the copies.
  const unsigned own_turn = blockDim.x - 1 - threadIdx.x;
  if (own_turn >= kPanelsAtOnce) return;
  const Cut& cut = a.plan.cut;
  const unsigned turn = first + own_turn;
  const unsigned number = turn * gridDim.x + blockIdx.x;
  const auto top_of = [&](unsigned of) {
    return static_cast<int>(of / cut.pieces % cut.bands) * cut.rows;
  };
  Panel& panel = panel_of(a, turn);
  if (number >= cut.panels()) {
    panel.extent = {};
    return;
  }
  const int image = static_cast<int>(number / cut.pieces / cut.bands) * cut.images;
  const int images = min(cut.images, static_cast<int>(a.batch.count) - image);
  const int left = static_cast<int>(number % cut.pieces) * cut.pixels;
  const int top = top_of(number);
  const Extent own{left, min(cut.pixels, a.x.size - left), top,
                   min(cut.rows, a.y.size - top) * images};
  Source source = source_of(a, own, image);
  const auto is_inside = [&](int row) {
    return row >= a.y.radius && row + cut.rows + a.y.radius <= a.y.size;
  };
  const int last_top = turn == 0 ? -1 : top_of(number - gridDim.x);
  source.needs_tables = top != last_top && !(is_inside(top) && is_inside(last_top));
  Byte* const to =
      at_byte<Byte>(a.out.row(top) + image * a.batch.out_stride + left * a.in.channels, 0);
  panel = {own, source, {to, a.plan.layout.means.place + misalignment(to, kVectorBytes), image}};
}

}  // namespace stencils::panels
