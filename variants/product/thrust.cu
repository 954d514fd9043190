// Thrust's `transform`: no kernel to write, and no launch shape to choose. `par_nosync` keeps it
// from waiting for the stream, which it otherwise does after every call.
//
// An element costs one 4-byte access an array. It is the shortest way to a kernel that is close to
// the best.

#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/version.h>
#include <thrust/zip_function.h>

#include "variants/libraries.hpp"
#include "variants/product/arrays.hpp"

namespace stencils::variants {
namespace {

template <class T>
void transform(Stream stream, std::int64_t length, T* out, const T* a, const T* b) {
  thrust::transform(thrust::cuda::par_nosync.on(stream), a, a + length, b, out, Times{});
}

/// `transform` takes two inputs at most, so three travel as one sequence of tuples.
template <class T>
void transform(Stream stream, std::int64_t length, T* out, const T* a, const T* b, const T* c) {
  const auto tuples = thrust::make_zip_iterator(a, b, c);
  thrust::transform(thrust::cuda::par_nosync.on(stream), tuples, tuples + length, out,
                    thrust::make_zip_function(Times{}));
}

Launch prepare(const ProductCall& call) {
  return with_arrays(call, [](std::int64_t length, auto* out, auto... operands) -> Launch {
    return [=](Stream stream) { transform(stream, length, out, operands...); };
  });
}

const LibraryRegistration library("Thrust", [] {
  return version_text(THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION, THRUST_SUBMINOR_VERSION);
});

const Registration<ProductCall> registration({
    .name = "thrust",
    .summary = "thrust::transform",
    .supports = "everything",
    .peer = true,
    .shared_memory = THRUST_VERSION >= 300100,  // later versions may call on cub::DeviceTransform
    .prepare = prepare,
});

}  // namespace
}  // namespace stencils::variants
