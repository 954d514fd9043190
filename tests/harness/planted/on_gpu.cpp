// GPU variants for the timer, and for the checks that run on the device.

#include <cuda_runtime.h>

#include "library/device/check.hpp"
#include "tests/harness/planted/planted.hpp"

namespace stencils::test {
namespace {

/// The library's `u8` mean, followed by `then`.
void plant_on_gpu(const std::string& name, void (*then)(const BoxMeanCall&, Stream)) {
  BoxMeanVariant variant = cpu_variant(name, {});
  variant.processor = variants::Processor::gpu;
  variant.prepare = [then](const BoxMeanCall& call) -> variants::Launch {
    return [then, call](Stream stream) {
      box_mean(call.input<std::uint8_t>(), call.output<std::uint8_t>(), call.problem.options,
               stream);
      then(call, stream);
    };
  };
  plant(variant);
}

void wait_for_stream(const BoxMeanCall& /*call*/, Stream stream) {
  check(cudaStreamSynchronize(stream), "wait");
}

void spoil_a_row_at_100(const BoxMeanCall& call, Stream stream) {
  if (call.problem.width != 100) return;
  check(cudaMemsetAsync(call.output<std::uint8_t>().row(7), 0, 100, stream), "fill");
}

const bool planted = (plant_on_gpu("synchronises", wait_for_stream),
                      plant_on_gpu("one_row_wrong", spoil_a_row_at_100), true);

}  // namespace
}  // namespace stencils::test
