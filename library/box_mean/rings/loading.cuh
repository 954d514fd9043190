// A loader's way through the steps.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "library/box_mean/rings/arguments.cuh"
#include "library/box_mean/rings/barriers.cuh"
#include "library/box_mean/rings/loader.cuh"
#include "library/device/async_copy.cuh"

namespace stencils::rings {

/// A warp loads the same row of each step, some steps before the column warps need it.
template <bool kAligned>
__device__ __forceinline__ void load_rows(const Arguments& a, const Region& region, int warp) {
  const Plan& plan = a.plan;
  const Layout& layout = plan.layout;
  const Loader<kAligned> loader(a, region);
  const int entering = warp * layout.row_bytes;
  const int leaving = entering + layout.to_leaving;
  const auto rereads = [&](int step) { return !plan.keeps_rows && step >= 0; };
  int next_step = -plan.warm_up_steps;
  int next_place = 0;
  const auto start_next = [&] {
    const int offset = next_step * kStepRows + warp;
    if (next_step < region.steps) {
      loader.start(entering + next_place, offset + a.y.radius);
      if (rereads(next_step)) loader.start(leaving + next_place, offset - a.y.radius);
    }
    end_copy_group();
    next_place = in_ring(next_place + layout.step_bytes, layout.ring_bytes);
    ++next_step;
  };
  // The whole ring at once, so that a short band waits for memory only once.
  // NOLINTNEXTLINE(bugprone-infinite-loop): `start_next` moves the place on
  do {
    start_next();
  } while (next_place != 0);

  const auto wait_for_step = [&] {
    if (plan.steps_ahead < kMostStepsAhead) wait_for_copies<kMostStepsAhead - 2>();
    wait_for_copies<kMostStepsAhead - 1>();
  };
  const int first_steady =
      uniform(max(loader.first_plain_step(warp + (plan.keeps_rows ? a.y.radius : -a.y.radius)), 1));
  const int end_steady = uniform(loader.end_plain_step(warp + a.y.radius) - plan.steps_ahead);
  int place = 0;
  // Shifting makes the loaders the slowest stage, so the steps with no border have a loop of their
  // own.
  const auto load_steadily = [&](auto rereading) {
    const std::int64_t pitch = region.direction * a.in.pitch;
    const std::int64_t to_step = unhoistable(kStepRows * pitch);
    const std::int64_t to_next = unhoistable(plan.steps_ahead * to_step);
    const std::int64_t to_leaving = unhoistable(-2 * a.y.radius * pitch);
    const Byte* pixels = loader.plain_pixels(first_steady * kStepRows + warp + a.y.radius);
#pragma unroll 1
    for (int step = first_steady; step < end_steady; ++step, pixels += to_step) {
      wait_for_step();
      loader.finish_from(entering + place, pixels);
      if (rereading) loader.finish_from(leaving + place, pixels + to_leaving);
      place = in_ring(place + layout.step_bytes, layout.ring_bytes);
      wait_before(step);
      loader.start_vectors(entering + next_place, pixels + to_next);
      if (rereading) loader.start_vectors(leaving + next_place, pixels + to_next + to_leaving);
      end_copy_group();
      next_place = in_ring(next_place + layout.step_bytes, layout.ring_bytes);
    }
  };
#pragma unroll 1
  for (int step = -plan.warm_up_steps; step < region.steps; ++step) {
    if (!kAligned && step == first_steady && step < end_steady) {
      plan.keeps_rows ? load_steadily(std::false_type{}) : load_steadily(std::true_type{});
      step = end_steady;
      next_step = step + plan.steps_ahead;
    }
    const int offset = step * kStepRows + warp;
    wait_for_step();
    loader.finish(entering + place, offset + a.y.radius);
    if (rereads(step)) loader.finish(leaving + place, offset - a.y.radius);
    place = in_ring(place + layout.step_bytes, layout.ring_bytes);
    wait_before(step);
    if (next_step <= step + plan.steps_ahead) start_next();
  }
  sit_out(region.steps, region.steps + kDrainingSteps);
}

}  // namespace stencils::rings
