#include "library/box_mean/panels/panels.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "library/box_mean/panels/columns.cuh"
#include "library/box_mean/panels/copies.cuh"
#include "library/box_mean/panels/rows.cuh"
#include "library/device/launch.cuh"

namespace stencils::panels {
namespace {

/// The whole block calls it.
__device__ __forceinline__ void clear(int begin, int end) {
#pragma unroll 1
  for (unsigned i = begin + threadIdx.x * kVectorBytes; i < static_cast<unsigned>(end);
       i += blockDim.x * kVectorBytes) {
    *in_shared<uint4>(static_cast<int>(i)) = {};
  }
}

template <class Format, class T = typename Format::Pixel>
__global__ void __launch_bounds__(resident_threads(sizeof(T), Format::kOwnChannels), 1)
    blur_panels(const __grid_constant__ Arguments<T> a) {
  const Layout& layout = a.plan.layout;
  const BulkLoads loads(layout.loads, team_of(layout.input));
  const auto exists = [&](unsigned turn) { return panel_of(a, turn).extent.rows != 0; };
  const auto prepare = [&](unsigned turn) {
    const Panel& panel = panel_of(a, turn);
    start_loading(a, turn, loads);
    if (panel.source.needs_tables != 0) fill_tables(a, panel.extent.top);
  };
  look_ahead(a, 0);
  clear(0, layout.input.place);
  clear(layout.tile, layout.means.place);
  __syncthreads();
  prepare(0);
  if constexpr (!Format::kOfBytes) fill_divisors(a);
  fill_border_orders(a);
  const Walks<Format> walks(a);
  const Segments<Format> segments(a);
  sync_with_bulk_copies();
#pragma unroll 1
  for (unsigned turn = 0;; ++turn) {
    const Panel& panel = panel_of(a, turn);
    loads.wait(turn);
    if (a.wraps_pieces) load_wrapped_columns(a, panel);
    walks.sum(panel.extent.rows, panel.source.corner);
    wait_for_bulk_stores();
    __syncthreads();
    if (exists(turn + 1)) prepare(turn + 1);
    if (turn % kPanelsAtOnce == 0) look_ahead(a, turn + kPanelsAtOnce);
    segments.make(panel.extent, panel.target);
    sync_with_bulk_copies();
    start_storing<Format>(a, panel);
    if (!exists(turn + 1)) break;
  }
  wait_for_bulk_stores();
}

/// From a thread's walk to that of its next turn.
template <class T>
Walk turn_of(const Plan& plan, int channels) {
  if (plan.turns_across) {
    const int columns = plan.across_in_turn() * columns_of_walk(sizeof(T));
    return {0, 0, columns * channels * int{sizeof(T)}, columns * int{sizeof(Column<T>)}};
  }
  const int rows = plan.down_in_turn() * plan.walk_rows;
  return {rows, plan.down_in_turn() * plan.layout.table_pitch, 0,
          rows * plan.layout.tile_row_pitch};
}

template <class Format, class T = typename Format::Pixel>
void run_as(const Job<T>& job, const Plan& plan, Stream stream) {
  const Cut& cut = plan.cut;
  const int pixel_bytes = job.in.channels * int{sizeof(T)};
  const auto width = static_cast<int>(job.x.size);
  const bool is_cut = job.x.border == Border::valid && job.x.radius > 0;
  const bool wraps = job.x.border == Border::wrap;
  Arguments<T> a{
      .in = job.in,
      .out = job.out,
      .batch = job.batch,
      .in_end =
          at_image(job, job.batch.count - 1).in.row(job.in.height - 1) + job.in.row_elements(),
      .x = NearAxis(job.x.uncut()),
      .y = NearAxis(job.y.uncut()),
      .rounding = job.rounding,
      .border = job.x.border,
      .adds_zeros = adds_zeros(job.x.border),
      .folds = !adds_zeros(job.x.border) && !wraps,
      .wraps_pieces = wraps && cut.pieces > 1,
      .writes_border = cut.pieces > 1 ? !wraps : !adds_zeros(job.x.border),
      .byte_bias = byte_bias(job.rounding),
      .highest_window = static_cast<int>(job.y.largest_count()),
      .x_of_first_kind = (ceil_div(width, kRun) - kKindsOfRun) * kRun,
      .end_of_left_cut = is_cut ? kRun : 0,
      .start_of_right_cut = is_cut ? (width - static_cast<int>(job.x.radius)) / kRun * kRun : width,
      .plan = plan,
      .turn = turn_of<T>(plan, job.in.channels),
      .walks_down = Modulus(plan.walks_down),
      .table_entries = Modulus(plan.layout.table_pitch / 2),
      .rows = Modulus(cut.rows),
      .out_vectors = Modulus(std::max(cut.pixels * pixel_bytes / kVectorBytes, 1)),
      .per_width = {},
  };
  if constexpr (Format::kOfBytes) {
    for (int i = 0; i < kWidths; ++i)
      a.per_width[i] = kByteScale / static_cast<float>(window_width(a.x, i));
  }
  const auto kernel = blur_panels<Format>;
  allow_all_shared_memory(kernel);
  launch(kernel, {dim3(plan.blocks), dim3(plan.threads), static_cast<std::size_t>(plan.layout.end)},
         stream, a);
}

template <class Pair, class T>
ImageView<Pair> in_pairs(ImageView<T> bytes) {
  return {reinterpret_cast<Pair*>(bytes.data), bytes.width, bytes.height, bytes.pitch / 2,
          bytes.channels / 2};
}

/// For a job that `pairs_channels`.
Job<std::uint16_t> in_pairs(const Job<Byte>& job) {
  return {.in = in_pairs<const std::uint16_t>(job.in),
          .out = in_pairs<std::uint16_t>(job.out),
          .x = job.x,
          .y = job.y,
          .rounding = job.rounding,
          .batch = {job.batch.count, job.batch.in_stride / 2, job.batch.out_stride / 2}};
}

void run_bytes(const Job<Byte>& job, const Plan& plan, Stream stream) {
  if (pairs_channels(job)) {
    constexpr std::array kFormats = {run_as<Format<std::uint16_t, 1, true>>,
                                     run_as<Format<std::uint16_t, 2, true>>};
    kFormats.at(job.in.channels / 2 - 1)(in_pairs(job), plan, stream);
  } else if (pairs_pixels(job)) {
    run_as<Format<Byte, 1, true>>(job, plan, stream);
  } else {
    constexpr std::array kFormats = {run_as<Format<Byte, 1>>, run_as<Format<Byte, 2>>,
                                     run_as<Format<Byte, 3>>, run_as<Format<Byte, 4>>};
    kFormats.at(job.in.channels - 1)(job, plan, stream);
  }
}

}  // namespace

template <class T>
void run(const Job<T>& job, const Plan& plan, Stream stream) {
  if constexpr (sizeof(T) == 1) {
    run_bytes(job, plan, stream);
  } else if constexpr (sizeof(T) == 2) {
    job.in.channels == 1 ? run_as<Format<T, 1>>(job, plan, stream)
                         : run_as<Format<T, kAnyChannels>>(job, plan, stream);
  } else {
    run_as<Format<T, kAnyChannels>>(job, plan, stream);
  }
}

#define STENCILS_INSTANTIATE(T) template void run(const Job<T>&, const Plan&, Stream);
STENCILS_FOR_EACH_PIXEL_TYPE(STENCILS_INSTANTIATE)

}  // namespace stencils::panels
