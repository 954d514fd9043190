#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "library/device/check.hpp"

namespace stencils::harness {

using StreamHandle = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;
using EventHandle = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

/// A blocking stream: work that a variant puts on the default stream is still waited for and timed.
inline StreamHandle make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream), "create a stream");
  return {stream, cudaStreamDestroy};
}

inline EventHandle make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "create an event");
  return {event, cudaEventDestroy};
}

}  // namespace stencils::harness
