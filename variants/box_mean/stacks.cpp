// Small windows on narrow images and small ones (library/box_mean/stacks). A block copies whole
// rows in and out as one range of memory, so their width and alignment do not matter. For bytes the
// tensor cores sum along the rows, with the border folded into the matrix. Pixels of 16 bits are
// summed down and then across in shared memory.
//
// That needs rows and images with no gap between them. `tiles` takes the rest.

#include "library/box_mean/stacks/stacks.hpp"

#include "library/device/limits.hpp"
#include "variants/box_mean/tuned.hpp"

namespace stencils::variants {
namespace {

Refusal refuses(const BoxMeanProblem& problem) {
  if (with_job(problem, [](const auto& job) { return stacks::is_in_range(job); })) return {};
  return "it takes no f32 and no wrap, rows of up to 768 elements, and a radius of up to 8, or for "
         "u8 "
         "up to 16 across over the channels";
}

Launch prepare(const BoxMeanCall& call) {
  return with_job(call, []<class T>(const Job<T>& job) -> Launch {
    if (sizeof(T) == 1 && !has_tensor_cores()) {
      throw Unsupported("it needs the tensor cores of Ampere or later");
    }
    if constexpr (sizeof(T) <= 2) {
      if (const auto plan = stacks::plan_for(job)) {
        return [job, plan](Stream stream) { stacks::run(job, *plan, stream); };
      }
    }
    throw Unsupported("it needs rows with no gap between them, and a window that fits");
  });
}

const Registration<BoxMeanCall> registration({
    .name = "stacks",
    .summary = "tuned, for narrow and small images",
    .supports = "no f32, rows up to 768, radius up to 8 (u8: 16 / channels)",
    .shared_memory = true,
    .batches_and_halves = true,
    .refuses = refuses,
    .error_bound = tuned_error_bound,
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
