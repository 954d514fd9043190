#include "harness/worker/station.hpp"

#include <algorithm>
#include <limits>

#include "harness/support/text.hpp"
#include "harness/timing/sampler.hpp"
#include "harness/timing/statistics.hpp"

namespace stencils::harness {

namespace {

// The share of the budget that one run of a probe may take.
constexpr double kProbeShare = 0.05;

}  // namespace

Station::Station(const Options& options, const InputSource& source, Station* host)
    : sampling_(options.sampling),
      workspace_(host == nullptr ? host_backend() : device_backend(options.device), source,
                 host == nullptr ? nullptr : &host->workspace_),
      rig_(workspace_.backend()),
      timer_(host == nullptr ? make_cpu_timer() : make_gpu_timer()) {}

double Station::copy_microseconds(const Case& c) {
  const std::size_t bytes = c.problem->bytes_moved() / 2;
  const std::pair key(bytes, c.cache);
  if (!copy_times_.contains(key)) {
    const auto arrays = workspace_.arrays();
    double best = std::numeric_limits<double>::infinity();
    for (const Launch& copy : timer_->copies(arrays[1].data(), arrays[0].data(), bytes)) {
      backend().run(copy);
      const Samples samples =
          take_samples(*timer_, {copy, c.cache, arrays}, c.variant->processor, sampling_);
      best = std::min(best, quartiles_of(samples.microseconds).median);
    }
    copy_times_[key] = best;
  }
  return copy_times_[key];
}

double Station::predict_seconds(const Case& c, const Problem& problem) {
  const auto work_of = [&](const Problem& any) {
    return any.strategy(c.variant->name).work.value_or(0);
  };
  const double work = work_of(problem);
  if (work == 0) return 0;
  // A larger probe predicts better, but is worth its time only where a case would be skipped.
  double rate = 0;
  for (const ProblemPointer& probe : c.problem->probes()) {
    if (rate * work_of(*probe) > kProbeShare * sampling_.budget_seconds) break;
    const double measured = seconds_per_work(c, *probe);
    if (measured > 0) rate = measured;
    if (rate * work * kFewestRuns <= sampling_.budget_seconds) break;
  }
  return rate * work;
}

double Station::seconds_per_work(const Case& c, const Problem& probe) {
  const std::string key = join({c.variant->name, name_of(probe.extent.type), probe.label,
                                block_text(c.block.value_or(BlockShape()))},
                               "/");
  if (!rates_.contains(key)) rates_[key] = measure(c, probe);
  return rates_[key];
}

double Station::measure(const Case& c, const Problem& problem) {
  const Strategy strategy = problem.strategy(c.variant->name);
  if (strategy.work.value_or(0) <= 0) return 0;
  // Zeros do for the inputs. They lie well inside their memory, since the variant is unverified.
  const std::size_t bytes = problem.extent.bytes();
  const std::size_t scratch_bytes = strategy.scratch_bytes();
  const std::size_t total = 5 * bytes + scratch_bytes;
  const Memory memory = backend().allocate(total);
  backend().fill({memory.get(), total}, std::byte{0});
  const std::int64_t pitch = problem.extent.row_elements();
  Buffers buffers = {.input_pitch = pitch,
                     .output = memory.get() + 3 * bytes,
                     .output_pitch = pitch,
                     .scratch = {memory.get() + 5 * bytes, scratch_bytes},
                     .block = c.block.value_or(BlockShape())};
  std::fill_n(buffers.inputs.begin(), problem.inputs, memory.get() + bytes);
  try {
    const Launch launch = strategy.prepare(buffers);
    const Timed timed = {launch, Cache::warm, {}};
    backend().run(launch);
    const double microseconds = std::min(timer_->sample(timed), timer_->sample(timed));
    timer_->take_disturbance();
    return microseconds / 1e6 / strategy.work.value_or(1);
  } catch (const variants::Unsupported&) {
    return 0;
  }
}

}  // namespace stencils::harness
