#include "library/box_mean/tiles/tiles.hpp"

#include <algorithm>
#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/box_mean/tiles/kernel.cuh"
#include "library/box_mean/tiles/weighted_rows.cuh"
#include "library/device/launch.cuh"

namespace stencils::tiles {
namespace {

constexpr std::int64_t kLongRowBytes = 1 << 17;
/// The elements of a row that one launch takes. Its pieces are fewer than a grid's y can count.
constexpr int kElementsInLaunch = 14 << 20;

template <class T>
int halo_of(const Job<T>& job) {
  return round_up(static_cast<int>(job.x.radius) * job.in.channels, kPacket);
}

/// Makes the elements of each row from `first`, a multiple of `kPacket`, to before `end`.
template <class T>
void run_elements(const Job<T>& job, int first, int end, Stream stream) {
  const int elements = end - first;
  const bool whole_rows = elements == job.in.row_elements() && elements <= kBlockElements;
  const int halo = whole_rows ? 0 : halo_of(job);
  const auto groups_in_image = static_cast<unsigned>(ceil_div(job.in.height, kRows));
  const std::int64_t groups = groups_in_image * job.batch.count;
  const int pieces = whole_rows ? 1 : ceil_div(elements, longest_piece(halo, groups));
  const Arguments<T> a{
      .in = job.in,
      .out = job.out,
      .x = NearAxis(job.x.uncut()),
      .y = NearAxis(job.y.uncut()),
      .rounding = job.rounding,
      .batch = job.batch,
      .groups = static_cast<unsigned>(groups),
      .groups_in_image = groups_in_image,
      .per_image = ~0U / groups_in_image,
      .first_element = first,
      .end_element = end,
      .piece_elements = round_up(ceil_div(elements, pieces), kPacket),
      .halo = halo,
      .halo_wraps = !whole_rows && job.x.border == Border::wrap,
      .makes_ranges = whole_rows && is_dense(job.out, job.batch.out_stride, job.batch.count),
  };
  const int packets = (a.piece_elements + 2 * halo) / kPacket;
  const dim3 block(packets, std::min<std::int64_t>(kMostThreads / packets, groups));
  const std::int64_t block_rows = ceil_div(groups, block.y);
  // Across a long row, L2 would lose the rows that a block shares with the one below.
  const bool goes_down_first =
      pieces == 1 || std::int64_t{elements} * int{sizeof(T)} >= kLongRowBytes;
  const std::int64_t in_layer = goes_down_first ? block_rows : ceil_div(block_rows, kMaxGridYZ);
  const dim3 grid(in_layer, ceil_div(elements, a.piece_elements), ceil_div(block_rows, in_layer));
  const bool aligned =
      rows_are_aligned(job, kPacket * sizeof(T)) && job.in.row_elements() % kPacket == 0;
  const auto launch_with = [&]<class Down>(const Down& down) {
    launch(aligned ? blur_tiles<T, true, Down> : blur_tiles<T, false, Down>,
           {grid, block, sizeof(Shared<T>)}, stream, a, down);
  };
  job.y.is_near() ? launch_with(NearRows{}) : launch_with(WeightedRows(job.y));
}

/// A line would use one of a thread's rows. So all but its ends is folded into an image whose rows
/// overlap by their halos, which are read but not written:
///
///     line     h a a a b b b c c c h h        rows     h a a a b
///                                                      a b b b c
///                                                      b c c c h
template <class T>
void run_line(const Job<T>& line, Stream stream) {
  const int channels = line.in.channels;
  const int halo = round_up(std::max(halo_of(line), 1), kPacket * channels);
  const int step = (kBlockElements - 2 * halo) / (kPacket * channels) * (kPacket * channels);
  const auto elements = static_cast<int>(line.in.row_elements());
  Job<T> folded = line;
  folded.x.size = folded.in.width = folded.out.width = (step + 2 * halo) / channels;
  folded.y.size = folded.in.height = folded.out.height = (elements - 2 * halo) / step;
  folded.in.pitch = folded.out.pitch = step;
  run_elements(folded, halo, halo + step, stream);
  run_elements(line, 0, halo, stream);
  run_elements(line, halo + static_cast<int>(folded.in.height) * step, elements, stream);
}

}  // namespace

template <class T>
void run(const Job<T>& job, Stream stream) {
  if (is_folded(job.in.row_elements(), job.in.height)) {
    run_line(job, stream);
    return;
  }
  const auto elements = static_cast<int>(job.in.row_elements());
  for (int first = 0; first < elements; first += kElementsInLaunch) {
    run_elements(job, first, std::min(first + kElementsInLaunch, elements), stream);
  }
}

#define STENCILS_INSTANTIATE(T) template void run(const Job<T>&, Stream);
STENCILS_FOR_EACH_PIXEL_TYPE(STENCILS_INSTANTIATE)

}  // namespace stencils::tiles
