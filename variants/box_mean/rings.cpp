// Middling windows of bytes (library/box_mean/rings). A block's warps form a pipeline down the
// image: some load rows into a ring in shared memory, some keep running sums of the columns, and
// some sum along the rows and divide. Where the ring holds the window, each row is read once.

#include "library/box_mean/rings/rings.hpp"

#include "variants/box_mean/tuned.hpp"

namespace stencils::variants {
namespace {

Refusal refuses(const BoxMeanProblem& problem) {
  if (with_job(problem, [](const auto& job) { return rings::is_in_range(job); })) return {};
  return "it takes only u8, in rows from 16 elements, and windows inside the image of radius up to "
         "128, or 384 over the channels (192 in rows of under 1536 elements)";
}

Launch prepare(const BoxMeanCall& call) {
  const Job<std::uint8_t> job = job_of_bytes(call);
  const auto plan = rings::plan_for(job);
  if (!plan) throw Unsupported("it needs a ring that fits in shared memory");
  return [job, plan](Stream stream) { rings::run(job, *plan, stream); };
}

const Registration<BoxMeanCall> registration({
    .name = "rings",
    .summary = "tuned, a pipeline of warps",
    .supports = "u8, radius up to 128 or 384 / channels",
    .shared_memory = true,
    .batches_and_halves = true,
    .refuses = refuses,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
