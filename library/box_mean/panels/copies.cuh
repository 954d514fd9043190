// A panel's way into shared memory and out of it, in aligned vectors. The whole block calls these.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/copy_range.cuh"
#include "library/box_mean/panels/panel.cuh"
#include "library/device/bulk_copy.cuh"

namespace stencils::panels {

__device__ __forceinline__ int own_warp() {
  return static_cast<int>(threadIdx.x / kWarpSize);
}

__device__ __forceinline__ int warps_in_block() {
  return static_cast<int>(blockDim.x / kWarpSize);
}

__device__ __forceinline__ Team team_of(const Buffer& buffer) {
  return buffer.is_range ? Team::block : Team::warp;
}

/// The block waits for this, so it serves only the ends of the whole input.
template <class T>
__device__ __forceinline__ void load_exactly(const Arguments<T>& a, const Rows& rows) {
#pragma unroll 1
  for (int i = 0; i < rows.first_exact + rows.last_exact; ++i) {
    const int row = i < rows.first_exact ? i : rows.count - 1 - (i - rows.first_exact);
    copy_range(in_shared<Byte>(rows.place + row * a.plan.layout.input.pitch),
               row_after(rows.from, row, a.in_pitch()), rows.bytes);
  }
}

/// For those that copy for their team. Returns the bytes that are under way.
template <class T>
__device__ __forceinline__ int start_rows(const Arguments<T>& a, const Rows rows,
                                          const BulkLoads& loads) {
  const Buffer& buffer = a.plan.layout.input;
  const int first = shared_address(rows.place);
  const int bytes = bytes_of_load<T>(rows.bytes);
  int started = 0;
#pragma unroll 1
  for (int row = rows.first_exact + (buffer.is_range ? 0 : own_warp());
       row < rows.count - rows.last_exact; row += warps_in_block()) {
    const int address = first + row * buffer.pitch;
    const int late = address & (kVectorBytes - 1);
    loads.start(team_of(buffer), address - late, row_after(rows.from, row, a.in_pitch()) - late,
                bytes);
    started += bytes;
  }
  return started;
}

/// Makes one round of the `loads`, for the panel of a `turn`.
template <class T>
__device__ __forceinline__ void start_loading(const Arguments<T>& a, unsigned turn,
                                              const BulkLoads& loads) {
  const Rows& rows = panel_of(a, turn).source.rows;
  const bool wraps = a.plan.layout.seam != 0;
  if ((rows.first_exact | rows.last_exact) != 0) load_exactly(a, rows);
  if (wraps) load_exactly(a, wrapped_rows_of(a, turn));
  if (!copies_for(team_of(a.plan.layout.input))) return;
  int started = start_rows(a, rows, loads);
  if (wraps) started += start_rows(a, wrapped_rows_of(a, turn), loads);
  loads.end_round(started);
}

/// Where a piece wraps round the end of its rows, adds the pixels from the far side to those that
/// have arrived. The block waits for this, as few pieces do.
template <class T>
__device__ __forceinline__ void load_wrapped_columns(const Arguments<T>& a, const Panel& panel) {
  const Cut& cut = a.plan.cut;
  const Extent own = panel.extent;
  const int first = own.left == 0 ? -a.x.radius : a.x.size;
  const int end = own.left == 0 ? 0 : own.left + own.pixels + a.x.radius;
  if (first >= end) return;
  const int channels = a.in.channels;
  const unsigned elements = (end - first) * channels;
  const T* const from =
      a.in.data + panel.target.image * a.batch.in_stride + a.x.source(first) * channels;
  const int to = panel.source.corner + (first - own.left + cut.margin) * channels * int{sizeof(T)};
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < (own.rows + 2 * cut.halo) * elements; i += blockDim.x) {
    const int y = own.top - cut.halo + static_cast<int>(i / elements);
    in_shared<T>(place_of_row(a, own.top, y) + to)[i % elements] =
        from[a.y.source(y) * a.in.pitch + i % elements];
  }
  __syncthreads();
}

/// The elements at both ends of each row that fill no vector. A thread takes one place in those.
template <class T>
__device__ __forceinline__ void store_ends(const Target& t, int rows, int bytes, int pitch,
                                           int image_pitch) {
  constexpr unsigned kElements = kVectorBytes / sizeof(T);
  const auto own = static_cast<int>(threadIdx.x % kElements * sizeof(T));
#pragma unroll 1
  for (auto row = static_cast<int>(threadIdx.x / kElements); row < rows;
       row += static_cast<int>(blockDim.x / kElements)) {
    const int place = t.place + row * pitch;
    const int head = min(-place & (kVectorBytes - 1), bytes);
    const int tail = head + whole_vectors(bytes - head) + own;
    Byte* const to = row_after(t.to, row, image_pitch);
    if (own < head) *at_byte<T>(to, own) = *in_shared<T>(place + own);
    if (tail < bytes) *at_byte<T>(to, tail) = *in_shared<T>(place + tail);
  }
}

inline constexpr int kShortestBulk = 256;

/// The whole vectors of rows that are too short to be worth a bulk copy each.
template <class T>
__device__ __forceinline__ void store_short_rows(const Arguments<T>& a, const Target& t, int rows,
                                                 int bytes) {
  constexpr int kAtOnce = 3;
  const auto threads = static_cast<int>(blockDim.x);
  uint4 vectors[kAtOnce] = {};
#pragma unroll 1
  for (auto first = static_cast<int>(threadIdx.x); first < rows * a.out_vectors.divisor();
       first += kAtOnce * threads) {
    uint4* targets[kAtOnce];
    bool exists[kAtOnce];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) {
      const auto [row, vector] = a.out_vectors.split(first + k * threads);
      const int place = t.place + row * a.plan.layout.means.pitch;
      const int offset = vector * kVectorBytes + (-place & (kVectorBytes - 1));
      exists[k] = row < rows && offset <= bytes - kVectorBytes;
      targets[k] = at_byte<uint4>(row_after(row_after(t.to, row, a.out_pitch()), offset, 1), 0);
      read_if(exists[k], in_shared<uint4>(place + offset), vectors[k]);
    }
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) store_if(exists[k], targets[k], vectors[k]);
  }
}

template <class Format, class T>
__device__ __forceinline__ void start_storing(const Arguments<T>& a, const Panel& panel) {
  const Buffer& buffer = a.plan.layout.means;
  if (buffer.is_range && !warp_copies_for_block()) return;
  const Target t = panel.target;
  const int first = shared_address(t.place);
  int rows = panel.extent.rows;
  int bytes = panel.extent.pixels * Format::channels(a) * int{sizeof(T)};
  const auto store = [&](Team team, Byte* to, int address) {
    const int head = -address & (kVectorBytes - 1);
    start_bulk_store(team, to + head, address + head, whole_vectors(bytes - head));
  };
  if (buffer.is_range) {
    bytes *= rows;
    rows = 1;
    if (copies_for(Team::block) && bytes >= (-first & (kVectorBytes - 1)) + kVectorBytes) {
      store(Team::block, t.to, first);
    }
  } else if (bytes < kShortestBulk) {
    store_short_rows(a, t, rows, bytes);
  } else if (copies_for(Team::warp)) {
#pragma unroll 1
    for (int row = own_warp(); row < rows; row += warps_in_block()) {
      store(Team::warp, row_after(t.to, row, a.out_pitch()), first + row * buffer.pitch);
    }
  }
  if (((t.place | buffer.pitch | bytes) & (kVectorBytes - 1)) != 0) {
    store_ends<T>(t, rows, bytes, buffer.pitch, a.out_pitch());
  }
}

}  // namespace stencils::panels
