// As fast as a box mean gets with no shared memory.
//
// Small windows run in strips (library/box_mean/strips): a thread owns 16 bytes of several rows,
// gets its halo from its neighbours by shuffles, and keeps the sums in registers. One read and
// one write of the image is all the traffic, so it runs at about the speed of a copy.
//
// Any other window takes two passes through scratch memory (library/box_mean/two_pass), which
// doubles the traffic, at a cost that hardly depends on the radius.

#include "library/box_mean/strips/strips.hpp"
#include "library/box_mean/two_pass/two_pass.hpp"
#include "variants/box_mean/tuned.hpp"

namespace stencils::variants {
namespace {

constexpr auto kFloats = two_pass::FloatSums::floats;

std::size_t scratch_bytes(const BoxMeanProblem& problem) {
  return with_job(problem, [](const auto& job) {
    return strips::takes(job) ? std::size_t{0} : two_pass::scratch_bytes(job, kFloats);
  });
}

Launch prepare(const BoxMeanCall& call) {
  return with_job(call, [scratch = call.scratch.data()](const auto& job) -> Launch {
    if (strips::takes(job)) return [job](Stream stream) { strips::run(job, stream); };
    return [job, scratch](Stream stream) { two_pass::run(job, kFloats, scratch, stream); };
  });
}

const Registration<BoxMeanCall> registration({
    .name = "registers",
    .summary = "tuned, with no shared memory",
    .supports = "everything",
    .batches_and_halves = true,
    .error_bound = tuned_error_bound,
    .scratch_bytes = scratch_bytes,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
