#pragma once

#include <functional>
#include <string>

#include "stencils/box_mean.hpp"
#include "variants/box_mean_call.hpp"

namespace stencils::test {

using variants::BoxMeanCall;
using variants::BoxMeanVariant;

inline void compute_right_mean(const BoxMeanCall& call) {
  variants::with_pixel_type(call.problem.type, [&]<class T>(T) {
    cpu::box_mean(call.input<T>(), call.output<T>(), call.problem.options);
  });
}

/// A CPU variant whose timed call is `run(call, n)`, where `n` counts the earlier calls.
inline BoxMeanVariant cpu_variant(const std::string& name,
                                  const std::function<void(const BoxMeanCall&, int)>& run) {
  return {.name = name,
          .summary = "planted by the tests",
          .supports = "everything",
          .processor = variants::Processor::cpu,
          .prepare = [run](const BoxMeanCall& call) -> variants::Launch {
            return [run, call, calls = 0](Stream) mutable { run(call, calls++); };
          }};
}

inline void plant(BoxMeanVariant variant) {
  variants::registry<BoxMeanCall>().push_back(std::move(variant));
}

}  // namespace stencils::test
