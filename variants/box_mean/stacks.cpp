// Small windows on narrow and small images of bytes (library/box_mean/stacks). A block copies whole
// rows in and out as one range of memory. The tensor cores sum along the rows, with the border
// folded into the matrix.
//
// That needs rows and images with no gap between them. `panels` and `tiles` take the rest.

#include "library/box_mean/stacks/stacks.hpp"

#include "library/device/limits.hpp"
#include "variants/box_mean/tuned.hpp"

namespace stencils::variants {
namespace {

Refusal refuses(const BoxMeanProblem& problem) {
  if (with_job(problem, [](const auto& job) { return stacks::is_in_range(job); })) return {};
  return "it takes u8, rows of up to 768 elements (32 with wrap), and a radius across of up to 16 "
         "over the channels";
}

Launch prepare(const BoxMeanCall& call) {
  if (!has_tensor_cores()) throw Unsupported("it needs the tensor cores of Ampere or later");
  const Job<std::uint8_t> job = job_of_bytes(call);
  const auto plan = stacks::plan_for(job);
  if (!plan) throw Unsupported("it needs rows with no gap between them, and a window that fits");
  return [job, plan](Stream stream) { stacks::run(job, *plan, stream); };
}

const Registration<BoxMeanCall> registration({
    .name = "stacks",
    .summary = "tuned, for narrow and small images",
    .supports = "u8, rows up to 768, radius up to 16 / channels",
    .shared_memory = true,
    .batches_and_halves = true,
    .refuses = refuses,
    .error_bound = tuned_error_bound,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
