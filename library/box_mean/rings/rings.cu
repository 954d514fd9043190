#include "library/box_mean/rings/rings.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "library/arithmetic.hpp"
#include "library/box_mean/rings/columns.cuh"
#include "library/box_mean/rings/loading.cuh"
#include "library/box_mean/rings/rows.cuh"
#include "library/device/launch.cuh"

namespace stencils::rings {
namespace {

template <int kChannels, bool kAligned>
__global__ void __launch_bounds__(kWarps* kWarpSize, 1)
    blur_rings(const __grid_constant__ Arguments a) {
  // No register is to spare: one that spills waits behind the copies, and costs a fifth.
  const int warp = uniform(static_cast<int>(threadIdx.y));
  const Region region = find_region(a);
  if (warp < kRowWarps) {
    make_rows<kChannels, kAligned>(a, region, warp);
  } else if (warp < kRowWarps + kStepRows) {
    load_rows<kAligned>(a, region, warp - kRowWarps);
  } else {
    sum_columns<kAligned>(a, region, warp - kRowWarps - kStepRows);
  }
}

template <bool kAligned>
constexpr std::array kKernels = {blur_rings<1, kAligned>, blur_rings<2, kAligned>,
                                 blur_rings<3, kAligned>, blur_rings<4, kAligned>};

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
  const auto kernel = (plan.is_aligned ? kKernels<true> : kKernels<false>)[job.in.channels - 1];
  allow_all_shared_memory(kernel);
  in_launches(job, [&](const Job<Byte>& part) {
    const Arguments a{
        .in = part.in,
        .out = part.out,
        .x = NearAxis(job.x),
        .y = NearAxis(job.y),
        .border = job.x.border,
        .adds_zeros = adds_zeros(job.x.border),
        .division = {static_cast<int>(job.x.full_count()), static_cast<int>(job.y.full_count()),
                     job.rounding},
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
