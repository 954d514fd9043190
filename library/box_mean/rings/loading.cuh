// A loader's way through the steps.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/barriers.cuh"
#include "library/box_mean/rings/loader.cuh"
#include "library/device/async_copy.cuh"

namespace stencils::rings {

/// A warp loads the same row of each step, some steps before the column warps need it.
template <bool kAligned, int kPieces>
__device__ __forceinline__ void load_rows(const Arguments& a, const Region& region, int warp) {
  const Plan& plan = a.plan;
  const Layout& layout = plan.layout;
  const Loader<kAligned, kPieces> loader(a, region);
  const auto rereads = [&](int step) { return !plan.keeps_rows && step >= 0; };
  int next_step = -plan.warm_up_steps;
  int next_row = warp;
  const auto start_next = [&] {
    const int offset = next_step * kStepRows + warp;
    if (next_step < region.steps) {
      loader.start(next_row, offset + a.y.radius);
      if (rereads(next_step)) loader.start(next_row + kStepRows, offset - a.y.radius);
    }
    end_copy_group();
    next_row = in_ring(next_row + layout.step_rows, layout.ring_rows);
    ++next_step;
  };
  // The whole ring at once, so that a short band waits for memory only once.
  // NOLINTNEXTLINE(bugprone-infinite-loop): `start_next` moves the row on
  do {
    start_next();
  } while (next_row != warp);
  wait_for_starts(plan);

  int row = warp;
  const auto hand_over = [&](int step, bool rereading) {
    if (plan.steps_ahead < kMostStepsAhead) wait_for_copies<kMostStepsAhead - 2>();
    wait_for_copies<kMostStepsAhead - 1>();
    loader.finish(row);
    if (rereading) loader.finish(row + kStepRows);
    row = in_ring(row + layout.step_rows, layout.ring_rows);
    wait_before(step);
  };
  // Shifted rows take more instructions, so the steps with no border have a loop of their own.
  const int earliest = warp + (plan.keeps_rows ? a.y.radius : -a.y.radius);
  const int first_steady = uniform(max(loader.first_plain_step(earliest) - plan.steps_ahead, 1));
  const int end_steady = uniform(loader.end_plain_step(warp + a.y.radius) - plan.steps_ahead);
  const auto load_steadily = [&](auto rereading) {
#pragma unroll 1
    for (int step = first_steady; step < end_steady; ++step) {
      hand_over(step, rereading);
      const int offset = (step + plan.steps_ahead) * kStepRows + warp;
      loader.start_plain(next_row, offset + a.y.radius);
      if (rereading) loader.start_plain(next_row + kStepRows, offset - a.y.radius);
      end_copy_group();
      next_row = in_ring(next_row + layout.step_rows, layout.ring_rows);
    }
  };
#pragma unroll 1
  for (int step = -plan.warm_up_steps; step < region.steps; ++step) {
    if (!kAligned && step == first_steady && step < end_steady) {
      plan.keeps_rows ? load_steadily(std::false_type{}) : load_steadily(std::true_type{});
      step = end_steady;
      next_step = step + plan.steps_ahead;
    }
    hand_over(step, rereads(step));
    if (next_step <= step + plan.steps_ahead) start_next();
  }
  sit_out(region.steps, region.steps + kDrainingSteps);
}

}  // namespace stencils::rings
