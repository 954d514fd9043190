// CUB's `DeviceTransform`, NVIDIA's tuned elementwise kernel. It chooses how to load by the GPU: on
// Hopper, bulk copies bring each operand's tile into shared memory.
//
// Every byte moves once, with enough in flight to fill the memory bus. It is the mark that `auto`
// has to meet on large arrays.

#include <cub/version.cuh>

#include "library/device/check.hpp"
#include "variants/libraries.hpp"
#include "variants/product/arrays.hpp"

#if __has_include(<cub/device/device_transform.cuh>)
#include <cub/device/device_transform.cuh>
#define STENCILS_HAVE_DEVICE_TRANSFORM
#endif

namespace stencils::variants {
namespace {

#ifdef STENCILS_HAVE_DEVICE_TRANSFORM
// CUB 3.0 sizes its tiles for the first call that a process makes with a functor, and keeps that
// size. After one short array, long ones would run up to 1.6 times slower, so the short ones, which
// might not fill its largest tile, have a functor of their own.
struct TimesForShortArrays : Times {};
constexpr std::int64_t kLongArray = 1 << 16;

Launch prepare(const ProductCall& call) {
  return with_arrays(call, [](std::int64_t length, auto* out, auto... operands) -> Launch {
    const auto bind = [&](auto times) -> Launch {
      return [=, inputs = cuda::std::make_tuple(operands...)](Stream stream) {
        check(cub::DeviceTransform::Transform(inputs, out, length, times, stream),
              "run cub::DeviceTransform");
      };
    };
    return length < kLongArray ? bind(TimesForShortArrays{}) : bind(Times{});
  });
}
#endif

const LibraryRegistration library("CUB", [] {
  return version_text(CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
});

const Registration<ProductCall> registration({
    .name = "cub",
    .summary = "cub::DeviceTransform",
    .supports = "everything",
    .peer = true,
    .shared_memory = true,
#ifdef STENCILS_HAVE_DEVICE_TRANSFORM
    .prepare = prepare,
#else
    .unavailable = "this toolkit's CUB has no DeviceTransform, which came with CUB 2.8",
#endif
});

}  // namespace
}  // namespace stencils::variants
