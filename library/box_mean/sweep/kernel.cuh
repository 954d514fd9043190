// One pass at a cost that hardly depends on the radius. A block sweeps down a strip of the image a
// few rows at a time. In each step its threads first sum down the columns, and then, with the tile
// of column sums turned round in shared memory, along the rows.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/job.hpp"
#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/sweep/column_sums.cuh"
#include "library/box_mean/sweep/float_rows.cuh"
#include "library/box_mean/sweep/integer_rows.cuh"
#include "library/box_mean/sweep/loader.cuh"
#include "library/box_mean/sweep/ring.cuh"
#include "stencils/stream.hpp"

namespace stencils::sweep {

template <class T, bool kKeepsRows, int kChannels>
__global__ void __launch_bounds__(kMaxThreads<T>, 1)
    sweep_strips(const __grid_constant__ Arguments<T> a) {
  // Integers have the registers to load the leaving rows a step ahead too.
  constexpr bool kLeavesAhead = !kIsFloat<T>;
  const Region region = find_region(a);
  const Loader<T, kChannels> loader(a, region);
  const std::conditional_t<kIsFloat<T>, FloatRows<kChannels>, IntegerRows<T, kChannels>> rows(
      a, region);
  ColumnSums<T> column_sums(a);
  [[maybe_unused]] std::conditional_t<kKeepsRows, Ring, NoRing> ring(a);
  const int start = -round_up(a.lag_y, kRows<T>);

  Loaded<T> entering = {};
  Loaded<T> leaving = {};
  // The steps before offset 0 only fill the window, and the very first only loads.
#pragma unroll 1
  for (int offset = start - kRows<T>; offset < region.rows; offset += kRows<T>) {
    if (offset >= 0) {
      if constexpr (kKeepsRows) {
        ring.read(leaving.cells);
      } else if constexpr (!kLeavesAhead) {
        loader.load(offset + a.y.radius - a.lag_y, leaving);
      }
      column_sums.step(loader.finish(entering), loader.finish(leaving));
    } else if (offset >= start) {
      column_sums.warm_up(loader.finish(entering));
    }
    if constexpr (kKeepsRows) {
      if (offset >= start) ring.push(entering.cells);
    }

    // The next step's loads are in flight while this one sums across.
    const int next = offset + kRows<T>;
    if (next < region.rows) {
      loader.load(next + a.y.radius, entering);
      if (kLeavesAhead && next >= 0) {
        loader.load(next + a.y.radius - a.lag_y, leaving);
      }
    }
    if (offset >= 0) rows.step(offset);
  }
}

template <class T>
IntegerRowPlan plan_integer_rows(const Job<T>& job, const Plan& plan) {
  const std::int64_t count =
      std::int64_t{NearAxis(job.x).full_count()} * NearAxis(job.y).full_count();
  const IntegerTile tile(kRun<T>, plan.threads);
  const int reach = static_cast<int>(job.x.radius) * job.in.channels;
  const int start = -round_up(plan.lead + reach, kRun<T>);
  return {
      .wide_sums = !fits_narrow_sum<T>(count),
      .divider = Divider(static_cast<std::uint32_t>(count), job.rounding),
      .row_bytes = tile.row_stride() * kVectorBytes,
      .start = start,
      .entering = find_runs(tile, start + plan.lead + reach),
      .leaving = find_runs(tile, start + plan.lead - reach - job.in.channels),
  };
}

template <class T>
void launch_sweep(void (*kernel)(Arguments<T>), const Job<T>& job, const Plan& plan,
                  Stream stream) {
  const Arguments<T> a{
      .in = job.in,
      .out = job.out,
      .x = NearAxis(job.x),
      .y = NearAxis(job.y),
      .lag_y = kGeometry<T>.lag(static_cast<int>(job.y.radius)),
      .border = job.x.border,
      .rounding = job.rounding,
      .in_aligned = rows_are_aligned(job.in, sizeof(Cell<T>)),
      .out_aligned = rows_are_aligned(job.out, kVectorBytes),
      .plan = plan,
      .integer = kIsFloat<T> ? IntegerRowPlan{} : plan_integer_rows(job, plan),
  };
  allow_all_shared_memory(kernel);
  launch(kernel,
         {dim3(plan.strips * plan.bands), dim3(plan.threads), plan.shared.end * sizeof(Word)},
         stream, a);
}

}  // namespace stencils::sweep
