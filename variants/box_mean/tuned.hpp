// What the variants that run the library's GPU kernels have in common.
#pragma once

#include "library/box_mean/job.hpp"
#include "library/box_mean/validate.hpp"
#include "variants/box_mean_call.hpp"

namespace stencils::variants {

inline ErrorBound tuned_error_bound(const BoxMeanProblem& /*problem*/) {
  return {1e-5, "it adds short chunks and then their totals, and never subtracts"};
}

/// Returns `function(job)` for a call, which it validates first.
template <class Function>
auto with_job(const BoxMeanCall& call, Function function) {
  return with_any_pixel_type(call.problem.type, [&]<class T>(T) {
    validate(call.inputs<T>(), call.outputs<T>(), call.problem.options);
    return function(make_job(call.inputs<T>(), call.outputs<T>(), call.problem.options));
  });
}

/// The job of a call on bytes.
inline Job<std::uint8_t> job_of_bytes(const BoxMeanCall& call) {
  const auto in = call.inputs<std::uint8_t>();
  const auto out = call.outputs<std::uint8_t>();
  validate(in, out, call.problem.options);
  return make_job(in, out, call.problem.options);
}

/// Returns `function(job)` for a job that has no buffers yet.
template <class Function>
auto with_job(const BoxMeanProblem& problem, Function function) {
  const BoxMeanCall call{problem};
  return with_any_pixel_type(problem.type, [&]<class T>(T) {
    validate_problem(call.inputs<T>(), problem.options);
    return function(make_job(call.inputs<T>(), call.outputs<T>(), problem.options));
  });
}

}  // namespace stencils::variants
