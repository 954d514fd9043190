// One pass at a cost that hardly depends on the radius. A block sweeps down a strip of the image a
// few rows at a time. In each step its threads first sum down the columns, and then, with the tile
// of column sums turned round in shared memory, along the rows.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/job.hpp"
#include "library/box_mean/sweep/block.cuh"
#include "library/box_mean/sweep/column_sums.cuh"
#include "library/box_mean/sweep/loader.cuh"
#include "library/box_mean/sweep/row_means.cuh"
#include "library/box_mean/sweep/store.cuh"
#include "stencils/stream.hpp"

namespace stencils::sweep {

template <class T, bool kKeepsRows, bool kInterleaved, int kThreads = kMaxThreads, int kAhead = 1>
__global__ void __launch_bounds__(kThreads, 1)
    sweep_strips(const __grid_constant__ Arguments<T> a) {
  const Region region = find_region(a);
  const Loader<T> loader(a, region);
  const RowMeans<T, kInterleaved> row_means(a, region);
  const Tile<T> tile{shared_at<NarrowSum<T>>(0), a.plan.shared.plane};
  ColumnSums<T> column_sums(a);
  Ring<T> ring(a);
  const int ahead = a.plan.prefetch_steps * kRows<T>;
  const int start = -round_up(a.lag_y, kRows<T>);

  Word entering[kRows<T>] = {};
  Word leaving[kRows<T>] = {};
  // The steps before offset 0 only fill the window, and the very first only loads.
#pragma unroll 1
  for (int offset = start - kRows<T>; offset < region.rows; offset += kRows<T>) {
    if (offset >= 0) {
      if constexpr (kKeepsRows) {
        ring.read(leaving);
      } else if (kAhead == 1) {
        loader.load(offset + a.y.radius - a.lag_y, leaving);
      }
      column_sums.step(entering, leaving, tile);
    } else if (offset >= start) {
      column_sums.warm_up(entering);
    }
    if (kKeepsRows && offset >= start) ring.push(entering);

    // The next step's loads are in flight while this one sums across.
    const int next = offset + kRows<T>;
    if (next < region.rows) {
      loader.load(next + a.y.radius, entering);
      if (kAhead == 2 && !kKeepsRows && next >= 0)
        loader.load(next + a.y.radius - a.lag_y, leaving);
    }
    if (ahead != 0) {
      loader.prefetch(next + ahead + a.y.radius);
      const int later = next + ahead - (kAhead == 1 ? kRows<T> : 0);
      if (!kKeepsRows && later >= 0 && later < region.rows)
        loader.prefetch(later + a.y.radius - a.lag_y);
    }
    if (offset < 0) continue;
    __syncthreads();
    row_means.step(tile, offset);
    __syncthreads();
    store_step(a, region, offset);
  }
}

template <class T>
void launch_sweep(void (*kernel)(Arguments<T>), const Job<T>& job, const Plan& plan,
                  Stream stream) {
  const NearAxis x(job.x);
  const NearAxis y(job.y);
  const std::int64_t count = std::int64_t{x.full_count()} * y.full_count();
  const bool wide_sums = !kIsFloat<T> && !fits_narrow_sum<T>(count);
  const Arguments<T> a{
      .in = job.in,
      .out = job.out,
      .x = x,
      .y = y,
      .lag_x = kGeometry<T>.lag_x(x.radius),
      .lag_y = kGeometry<T>.lag_y(y.radius),
      .rounding = job.rounding,
      .in_aligned = rows_are_aligned(job.in, kWordBytes),
      .out_aligned = rows_are_aligned(job.out, kWordBytes),
      .wide_sums = wide_sums,
      .divider = Divider(static_cast<std::uint32_t>(count), job.rounding),
      .plan = plan,
  };
  allow_all_shared_memory(kernel);
  const auto shared_bytes = static_cast<std::size_t>(plan.shared.end) * kWordBytes;
  launch(kernel, {dim3(plan.strips * plan.bands), dim3(plan.threads), shared_bytes}, stream, a);
}

}  // namespace stencils::sweep
