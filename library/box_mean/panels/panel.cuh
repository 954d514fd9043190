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

/// Rows of the input that follow each other.
struct Rows {
  const Byte* from;
  int place;
  /// A range counts as one.
  int count;
  int bytes;
  /// How many at each end lie so near the input's that it lacks the whole vectors round them.
  std::int16_t first_exact;
  std::int16_t last_exact;
};

/// Those pixels and what lies round them, as far as the image goes.
struct alignas(kVectorBytes) Source {
  Rows rows;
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

static_assert(sizeof(Panel) == kPanelBytes && sizeof(Rows) == kWrappedRowsBytes);

/// The one that the block makes in its `turn`.
template <class T>
__device__ __forceinline__ Panel& panel_of(const Arguments<T>& a, unsigned turn) {
  return in_shared<Panel>(a.plan.layout.panels)[turn % (2 * kPanelsAtOnce)];
}

/// What lies above or below that one, at the far side of the image.
template <class T>
__device__ __forceinline__ Rows& wrapped_rows_of(const Arguments<T>& a, unsigned turn) {
  return in_shared<Rows>(a.plan.layout.wrapped_rows)[turn % (2 * kPanelsAtOnce)];
}

/// Where the row `y` of a panel's first image lies, less the corner. The panel starts at `top`.
template <class T>
__device__ __forceinline__ int place_of_row(const Arguments<T>& a, int top, int y) {
  const Layout& layout = a.plan.layout;
  const int side = (y >= a.y.size ? 1 : 0) - (y < 0 ? 1 : 0);
  return layout.input.place + (y - top + a.plan.cut.halo) * layout.input.pitch + side * layout.seam;
}

__device__ __forceinline__ int whole_vectors(int bytes) {
  return bytes & -kVectorBytes;
}

/// Enough for a row that starts anywhere in its first vector.
template <class T>
__device__ __forceinline__ int bytes_of_load(int row_bytes) {
  return whole_vectors(row_bytes + 2 * kVectorBytes - 1 - int{sizeof(T)});
}

/// So many `rows`, as they are loaded.
template <class T>
__device__ __forceinline__ Rows as_loads(const Arguments<T>& a, Rows rows) {
  if (a.plan.layout.input.is_range) {
    rows.bytes *= rows.count;
    rows.count = min(rows.count, 1);
  }
  const auto start_of = [&](int row) {
    const Byte* const first = row_after(rows.from, row, a.in_pitch());
    return first - at_byte<Byte>(a.in.data, 0) - misalignment(first, kVectorBytes);
  };
  const auto last_start =
      at_byte<Byte>(a.in_end, 0) - at_byte<Byte>(a.in.data, 0) - bytes_of_load<T>(rows.bytes);
#pragma unroll 1
  while (rows.first_exact < rows.count && start_of(rows.first_exact) < 0) ++rows.first_exact;
#pragma unroll 1
  while (rows.first_exact + rows.last_exact < rows.count &&
         start_of(rows.count - 1 - rows.last_exact) > last_start) {
    ++rows.last_exact;
  }
  return rows;
}

/// For the panel of a `turn`, which lies in that `image`. It sets the wrapped rows too.
template <class T>
__device__ __forceinline__ Source source_of(const Arguments<T>& a, unsigned turn, const Extent& own,
                                            int image) {
  const Cut& cut = a.plan.cut;
  const int pixel_bytes = a.in.channels * int{sizeof(T)};
  const int above = min(own.top, cut.halo);
  const int below = min(max(a.y.size - own.top - cut.rows, 0), cut.halo);
  const int before = min(own.left, cut.margin);
  const int bytes = (before + min(a.x.size - own.left, cut.pixels + cut.margin)) * pixel_bytes;
  const auto rows_from = [&](int y, int source, int count) {
    return Rows{at_byte<Byte>(a.in.row(source) + image * a.batch.in_stride,
                              (own.left - before) * pixel_bytes),
                place_of_row(a, own.top, y) + (cut.margin - before) * pixel_bytes,
                count,
                bytes,
                0,
                0};
  };
  Rows rows = rows_from(own.top - above, own.top - above, above + own.rows + below);
  const int corner = (misalignment(rows.from, kVectorBytes) - rows.place) & (kVectorBytes - 1);
  rows.place += corner;
  if (a.plan.layout.seam != 0) {
    Rows wrapped = own.top == 0 ? rows_from(-cut.halo, a.y.size - cut.halo, cut.halo)
                                : rows_from(a.y.size, 0, cut.halo - below);
    wrapped.place += corner;
    wrapped_rows_of(a, turn) = as_loads(a, wrapped);
  }
  return {.rows = as_loads(a, rows), .needs_tables = 0, .corner = corner};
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
  Source source = source_of(a, turn, own, image);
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
