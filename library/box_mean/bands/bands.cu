#include "library/box_mean/bands/bands.hpp"

#include <algorithm>
#include <cstdint>

#include "library/box_mean/bands/float_kernel.cuh"
#include "library/box_mean/bands/integer_kernel.cuh"
#include "library/box_mean/bands/table.cuh"
#include "library/box_mean/runs/range.cuh"
#include "library/box_mean/scratch.hpp"

namespace stencils::bands {
namespace {

// Float totals are added in a few chains: this many keep the error within 1e-5.
constexpr std::int64_t kLargestFloatRadius = 1024;
// Beyond this no block is wide enough, and the plan's arithmetic would overflow.
constexpr std::int64_t kLargestRadius = 1 << 14;

template <class T, int kChannels>
auto pick_kernel(int channels, const Plan& plan) {
  if constexpr (kChannels < kMaxChannels) {
    if (channels > kChannels) return pick_kernel<T, kChannels + 1>(channels, plan);
  }
  if constexpr (kIsFloat<T>) {
    return plan.keeps_columns ? blur_float_bands<T, kChannels, true>
                              : blur_float_bands<T, kChannels, false>;
  } else {
    return blur_integer_bands<T, kChannels>;
  }
}

}  // namespace

template <class T>
bool is_in_range(const Job<T>& job) {
  const std::int64_t longest = std::max(job.x.full_count(), job.y.full_count());
  if (!job.is_compact() || longest > 2 * kLargestRadius + 1) return false;
  // A window spans two chunks of floats, and a `Divider` needs a count above 1.
  if (2 * std::min(job.x.radius, job.y.radius) < kChunk) return false;
  if constexpr (kIsFloat<T>) {
    return std::max(job.x.radius, job.y.radius) <= kLargestFloatRadius;
  } else {
    return runs::sums_fit(job);
  }
}

template <class T>
std::optional<Plan> plan_for(const Job<T>& job) {
  if (!is_in_range(job)) return std::nullopt;
  return make_plan({kIsFloat<T>, sizeof(T), job.in.channels, job.x, job.y, job.images_in_launch()},
                   current_limits());
}

std::size_t scratch_bytes(const Plan& plan) {
  return sizeof(Word) * plan.image_words() * plan.tables + kScratchAlignment;
}

template <class T>
void run(const Job<T>& job, const Plan& plan, std::byte* scratch, Stream stream) {
  scratch = align_scratch(scratch);
  Arguments<T> a{
      .in = job.in,
      .out = job.out,
      .x = NearAxis(job.x),
      .y = NearAxis(job.y),
      .border = job.x.border,
      .rounding = job.rounding,
      .batch = job.batch,
      .plan = plan,
      .table = reinterpret_cast<NarrowSum<T>*>(scratch),
      .aligned = packets_are_aligned(job, kVectorBytes),
      .wide_sums = false,
      .divider = {},
  };
  dim3 grid(plan.strips * plan.bands);
  if constexpr (kIsFloat<T>) {
    grid = dim3(round_up(plan.bands, plan.chain_step), plan.strips);
  } else {
    const std::int64_t count = job.x.full_count() * job.y.full_count();
    a.wide_sums = !fits_narrow_sum<T>(count);
    a.divider = Divider(static_cast<std::uint32_t>(count), job.rounding);
  }
  const auto kernel = pick_kernel<T, 1>(job.in.channels, plan);
  allow_all_shared_memory(kernel);
  in_launches(job, [&](const Job<T>& part) {
    a.in = part.in;
    a.out = part.out;
    grid.z = a.batch.count = part.batch.count;
    fill_table(a, stream);
    launch_early(kernel, {grid, dim3(plan.threads), static_cast<std::size_t>(plan.shared_bytes)},
                 stream, a);
  });
}

#define STENCILS_INSTANTIATE(T)                         \
  template bool is_in_range(const Job<T>&);             \
  template std::optional<Plan> plan_for(const Job<T>&); \
  template void run(const Job<T>&, const Plan&, std::byte*, Stream);
STENCILS_FOR_EACH_PIXEL_TYPE(STENCILS_INSTANTIATE)

}  // namespace stencils::bands
