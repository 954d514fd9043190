#include "library/box_mean/rings/rings.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/box_mean/rings/columns.cuh"
#include "library/box_mean/rings/loading.cuh"
#include "library/box_mean/rings/rows.cuh"
#include "library/device/launch.cuh"

namespace stencils::rings {
namespace {

template <class Shape>
__global__ void __launch_bounds__(kWarps* kWarpSize, 1)
    blur_rings(const __grid_constant__ Arguments a) {
  // No register is to spare: one that spills waits behind the copies, and costs a fifth.
  const int warp = uniform(static_cast<int>(threadIdx.y));
  const Region region = find_region(a);
  if (warp < kRowWarps) {
    make_rows<Shape>(a, region, warp);
  } else if (warp < kRowWarps + kStepRows) {
    load_rows<Shape::kAligned, Shape::kPieces>(a, region, warp - kRowWarps);
  } else {
    sum_columns<Shape::kAligned, Shape::kLaneColumns>(a, region, warp - kRowWarps - kStepRows);
  }
}

/// Steps through the channels and the runs until it has the plan's kernel.
template <int kChannels = 1, std::size_t kIndex = 0>
auto kernel_for(int channels, const Plan& plan) -> void (*)(Arguments) {
  constexpr int kRun = kRuns[kIndex];
  if constexpr (kIndex == 0 && kChannels < kMaxChannels) {
    if (channels != kChannels) return kernel_for<kChannels + 1>(channels, plan);
  }
  if constexpr (has_kernel(kChannels, kRun)) {
    if (plan.lanes.run == kRun) {
      return plan.is_aligned ? blur_rings<Shape<kChannels, true, kRun>>
                             : blur_rings<Shape<kChannels, false, kRun>>;
    }
  }
  if constexpr (kIndex + 1 < kRuns.size()) return kernel_for<kChannels, kIndex + 1>(channels, plan);
  return nullptr;
}

}  // namespace

std::optional<Plan> plan_for(const Job<Byte>& job) {
  const bool is_aligned =
      rows_are_aligned(job, kVectorBytes) && job.in.row_elements() % kVectorBytes == 0;
  if (!is_in_range(job) || !is_short_step(std::max(job.in.pitch, job.out.pitch))) {
    return std::nullopt;
  }
  return make_plan({job.in.channels, job.x, job.y, job.images_in_launch(), is_aligned},
                   current_limits());
}

void run(const Job<Byte>& job, const Plan& plan, Stream stream) {
  const auto kernel = kernel_for(job.in.channels, plan);
  allow_all_shared_memory(kernel);
  in_launches(job, [&](const Job<Byte>& part) {
    const Arguments a{
        .in = part.in,
        .out = part.out,
        .x = NearAxis(job.x),
        .y = NearAxis(job.y),
        .border = job.x.border,
        .adds_zeros = adds_zeros(job.x.border),
        .division = {static_cast<int>(job.x.full_count() * job.y.full_count()), job.rounding},
        .batch = job.batch,
        .plan = plan,
        .row_elements = static_cast<int>(job.in.row_elements()),
        .reach = static_cast<int>(job.x.radius) * job.in.channels,
    };
    launch(kernel,
           {dim3(plan.blocks(), 1, part.batch.count), dim3(kWarpSize, kWarps),
            static_cast<std::size_t>(plan.layout.bytes)},
           stream, a);
  });
}

}  // namespace stencils::rings
