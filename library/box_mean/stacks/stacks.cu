#include "library/box_mean/stacks/stacks.hpp"

#include <cstdint>

#include "library/box_mean/stacks/kernel.cuh"
#include "library/device/launch.cuh"

namespace stencils::stacks {
namespace {

bool all_align(const Job<Byte>& job, int bytes) {
  return rows_are_aligned(job, bytes) && job.in.row_elements() % bytes == 0;
}

template <int kSpan>
auto pick_staging_kernel(const Job<Byte>& job) {
  if (all_align(job, sizeof(Piece<kSpan>))) return blur_stacks<kSpan, Alignment::piece>;
  return all_align(job, kWordBytes) ? blur_stacks<kSpan, Alignment::word>
                                    : blur_stacks<kSpan, Alignment::byte>;
}

auto pick_kernel(const Job<Byte>& job, const Plan& plan) {
  if (!plan.stages) return blur_stacks<2, Alignment::piece, false>;
  return plan.tiles == 1 ? pick_staging_kernel<1>(job) : pick_staging_kernel<2>(job);
}

}  // namespace

void run(const Job<Byte>& job, const Plan& plan, Stream stream) {
  const Arguments a{
      .in = job.in.data,
      .out = job.out.data,
      .channels = job.in.channels,
      .x = NearAxis(job.x.uncut()),
      .y = NearAxis(job.y),
      .border = job.x.border,
      .rounding = job.rounding,
      .plan = plan,
  };
  const auto kernel = pick_kernel(job, plan);
  allow_all_shared_memory(kernel);
  launch(kernel,
         {dim3(plan.blocks), dim3(kWarpSize, plan.tiles, plan.layers),
          static_cast<std::size_t>(plan.shared_bytes())},
         stream, a);
}

}  // namespace stencils::stacks
