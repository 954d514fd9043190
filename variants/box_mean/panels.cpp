// Small windows on images of any shape and alignment (library/box_mean/panels). A block copies a
// panel to shared memory and back as whole vectors. There a thread walks down one column and then
// along one row, so odd sizes and channels cost little.
//
// Each pixel passes through shared memory three times, so other kernels are faster on the aligned
// rows that they are made for.

#include "library/box_mean/panels/panels.hpp"

#include "variants/box_mean/tuned.hpp"

namespace stencils::variants {
namespace {

Refusal refuses(const BoxMeanProblem& problem) {
  if (with_job(problem, [](const auto& job) { return panels::is_in_range(job); })) return {};
  return "it takes a radius of up to 8, and rows of less than 1 GiB";
}

Launch prepare(const BoxMeanCall& call) {
  return with_job(call, [](const auto& job) -> Launch {
    if (const auto plan = panels::plan_for(job)) {
      return [job, plan](Stream stream) { panels::run(job, *plan, stream); };
    }
    throw Unsupported("it needs a panel that fits in shared memory");
  });
}

const Registration<BoxMeanCall> registration({
    .name = "panels",
    .summary = "tuned, for odd sizes, flat images and batches",
    .supports = "radius up to 8",
    .shared_memory = true,
    .batches_and_halves = true,
    .refuses = refuses,
    .error_bound = tuned_error_bound,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
