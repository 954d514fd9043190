#include "library/box_mean/sweep/sweep.hpp"

#include <algorithm>
#include <cstdint>

#include "library/box_mean/runs/range.cuh"
#include "library/box_mean/sweep/kernel.cuh"

namespace stencils::sweep {
namespace {

// Float totals are added one after another: this many rows keep the error within 1e-5.
constexpr std::int64_t kLargestFloatRadius = 512;
// Beyond this no block is wide enough, and the plan's arithmetic would overflow.
constexpr std::int64_t kLargestRadius = 1 << 14;

template <class T>
IntegerRowSetup set_up_integer_rows(const Job<T>& job, const Plan& plan) {
  const std::int64_t count = job.x.full_count() * job.y.full_count();
  const runs::TileLayout tile = integer_tile(kRun<T>, plan.threads);
  const int reach = static_cast<int>(job.x.radius) * job.in.channels;
  const int start = -round_up(plan.lead + reach, kRun<T>);
  return {
      .wide_sums = !fits_narrow_sum<T>(count),
      .divider = Divider(static_cast<std::uint32_t>(count), job.rounding),
      .row_bytes = tile.row_stride() * kVectorBytes,
      .start = start,
      .entering = runs::find_source(tile, start + plan.lead + reach),
      .leaving = runs::find_source(tile, start + plan.lead - reach - job.in.channels),
  };
}

template <class T>
bool is_aligned(const Job<T>& job) {
  return packets_are_aligned(job, sizeof(Packet<T>)) &&
         rows_are_aligned(job.out, job.batch.out_stride, kVectorBytes);
}

template <class T, int kChannels>
auto pick_kernel(const Job<T>& job, const Plan& plan) {
  if constexpr (kChannels < kMaxChannels) {
    if (job.in.channels > kChannels) return pick_kernel<T, kChannels + 1>(job, plan);
  }
  if constexpr (sizeof(T) == 4 && kChannels == 1) {
    if (plan.route == Route::bare_ring) return sweep_strips<T, 1, Route::bare_ring, true>;
  }
  if constexpr (kIsFloat<T>) {
    return plan.keeps_rows() ? sweep_strips<T, kChannels, Route::ring, true>
                             : sweep_strips<T, kChannels, Route::rereading, true>;
  } else {
    return is_aligned(job) ? sweep_strips<T, kChannels, Route::rereading, true>
                           : sweep_strips<T, kChannels, Route::rereading, false>;
  }
}

}  // namespace

template <class T>
bool is_in_range(const Job<T>& job) {
  const std::int64_t count_x = job.x.full_count();
  const std::int64_t count_y = job.y.full_count();
  if (!job.is_compact() || std::max(count_x, count_y) > 2 * kLargestRadius + 1) return false;
  if constexpr (kIsFloat<T>) {
    return job.y.radius <= kLargestFloatRadius;
  } else {
    return runs::sums_fit(job);
  }
}

template <class T>
std::optional<Plan> plan_for(const Job<T>& job) {
  if (!is_in_range(job)) return std::nullopt;
  return make_plan({kGeometry<T>, job.in.channels, job.x, job.y, job.images_in_launch()},
                   current_limits());
}

template <class T>
void run(const Job<T>& job, const Plan& plan, Stream stream) {
  Arguments<T> a{
      .in = job.in,
      .out = job.out,
      .x = NearAxis(job.x),
      .y = NearAxis(job.y),
      .lag_y = kGeometry<T>.lag(static_cast<int>(job.y.radius)),
      .border = job.x.border,
      .rounding = job.rounding,
      .batch = job.batch,
      .plan = plan,
      .integer = kIsFloat<T> ? IntegerRowSetup{} : set_up_integer_rows(job, plan),
  };
  const auto kernel = pick_kernel<T, 1>(job, plan);
  allow_all_shared_memory(kernel);
  in_launches(job, [&](const Job<T>& part) {
    a.in = part.in;
    a.out = part.out;
    const dim3 grid(plan.strips * plan.bands + plan.late_strips * plan.late_bands, 1,
                    part.batch.count);
    launch(kernel, {grid, dim3(plan.threads), plan.shared.end * sizeof(Word)}, stream, a);
  });
}

#define STENCILS_INSTANTIATE(T)                         \
  template bool is_in_range(const Job<T>&);             \
  template std::optional<Plan> plan_for(const Job<T>&); \
  template void run(const Job<T>&, const Plan&, Stream);
STENCILS_FOR_EACH_PIXEL_TYPE(STENCILS_INSTANTIATE)

}  // namespace stencils::sweep
