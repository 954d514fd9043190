// One pass for large windows (library/box_mean/sweep). A block sweeps down a strip of the image,
// summing down the columns and then, through shared memory, along the rows. Each pixel is read
// twice. Floats whose window's rows fit in shared memory go the other way round, and are read once.
//
// Integers use running sums. Floats add the end of one chunk, some whole chunks and the start of
// another, and subtract nothing. Either way a pixel costs nearly the same at any radius, so this
// wins from where the window is too large for registers until its halo fills a block.

#include "library/box_mean/sweep/sweep.hpp"

#include "variants/box_mean/tuned.hpp"

namespace stencils::variants {
namespace {

Refusal refuses(const BoxMeanProblem& problem) {
  if (with_job(problem, [](const auto& job) { return sweep::is_in_range(job); })) return {};
  return "the window is too large for one pass";
}

Launch prepare(const BoxMeanCall& call) {
  return with_job(call, [](const auto& job) -> Launch {
    const auto plan = sweep::plan_for(job);
    if (!plan) throw Unsupported("the window is too large for one block of this GPU");
    return [job, plan](Stream stream) { sweep::run(job, *plan, stream); };
  });
}

const Registration<BoxMeanCall> registration({
    .name = "sweep",
    .summary = "tuned, one pass down strips through shared memory",
    .supports = "windows that a block can span",
    .shared_memory = true,
    .batches_and_halves = true,
    .refuses = refuses,
    .error_bound = tuned_error_bound,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
