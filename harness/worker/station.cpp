#include "harness/worker/station.hpp"

#include <algorithm>
#include <limits>

#include "harness/support/text.hpp"
#include "harness/timing/sampler.hpp"
#include "harness/timing/statistics.hpp"

namespace stencils::harness {

Station::Station(const Options& options, const InputSource& source, Station* host)
    : sampling_(options.sampling),
      workspace_(host == nullptr ? host_backend() : device_backend(options.device), source,
                 host == nullptr ? nullptr : &host->workspace_),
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

double Station::seconds_per_work(const Case& c) {
  const ProblemPointer problem = c.problem->probe();
  const std::string key = join({c.variant->name, name_of(problem->extent.type), problem->label,
                                block_text(c.block.value_or(BlockShape()))},
                               "/");
  if (!rates_.contains(key)) rates_[key] = probe(c, *problem);
  return rates_[key];
}

double Station::probe(const Case& c, const Problem& problem) {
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
