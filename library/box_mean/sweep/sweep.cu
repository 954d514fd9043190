#include "library/box_mean/sweep/sweep.hpp"

#include <array>
#include <cstdint>
#include <limits>

#include "library/box_mean/sweep/kernel.cuh"
#include "library/device/check.hpp"

namespace stencils::sweep {
namespace {

// Float totals are added one after another: this many rows keep the error within 1e-5.
constexpr std::int64_t kLargestFloatRadius = 512;
// Beyond this no block is wide enough, and the plan's arithmetic would overflow.
constexpr std::int64_t kLargestRadius = 1 << 14;

Device current_device() {
  return {device_attribute(cudaDevAttrMultiProcessorCount),
          device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
          device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
          device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

}  // namespace

template <class T>
bool is_in_range(const Job<T>& job) {
  const auto full_count = [](const Axis& axis) {
    return std::max(axis.fixed_count, 2 * axis.radius + 1);
  };
  const std::int64_t count_x = full_count(job.x);
  const std::int64_t count_y = full_count(job.y);
  if (!job.is_compact() || std::max(count_x, count_y) > 2 * kLargestRadius + 1) return false;
  if constexpr (kIsFloat<T>) {
    return job.y.radius <= kLargestFloatRadius;
  } else if constexpr (sizeof(T) == 1) {
    return fits_narrow_sum<T>(count_x * count_y);
  } else {
    // Whole windows may be summed in 64 bits, but the change along a run has 32.
    return count_y * kRun<T> * std::numeric_limits<T>::max() <=
           std::numeric_limits<std::int32_t>::max();
  }
}

template <class T>
std::optional<Plan> plan_for(const Job<T>& job) {
  if (!is_in_range(job)) return std::nullopt;
  return make_plan({kGeometry<T>, job.in.channels, job.x, job.y}, current_device());
}

template <class T>
void run(const Job<T>& job, const Plan& plan, Stream stream) {
  const auto pick = [&]<int kChannels>() {
    return plan.keeps_rows ? sweep_strips<T, kIsFloat<T>, kChannels>
                           : sweep_strips<T, false, kChannels>;
  };
  const std::array kernels = {pick.template operator()<1>(), pick.template operator()<2>(),
                              pick.template operator()<3>(), pick.template operator()<4>()};
  launch_sweep(kernels[job.in.channels - 1], job, plan, stream);
}

template bool is_in_range(const Job<std::uint8_t>&);
template bool is_in_range(const Job<std::uint16_t>&);
template bool is_in_range(const Job<float>&);
template std::optional<Plan> plan_for(const Job<std::uint8_t>&);
template std::optional<Plan> plan_for(const Job<std::uint16_t>&);
template std::optional<Plan> plan_for(const Job<float>&);
template void run(const Job<std::uint8_t>&, const Plan&, Stream);
template void run(const Job<std::uint16_t>&, const Plan&, Stream);
template void run(const Job<float>&, const Plan&, Stream);

}  // namespace stencils::sweep
