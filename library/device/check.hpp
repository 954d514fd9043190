#pragma once

#include <cuda_runtime.h>

#include <string>

#include "stencils/error.hpp"

namespace stencils {

/// Throws `CudaError` unless `status` is success. `action` completes "CUDA failed to ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  // The exception carries the error now; left in place, it would be blamed on a later call.
  static_cast<void>(cudaGetLastError());
  throw CudaError(status, std::string("CUDA failed to ") + action + ": " +
                              cudaGetErrorString(status) + " (" + cudaGetErrorName(status) + ")");
}

/// A property of the current device.
inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "find the current device");
  check(cudaDeviceGetAttribute(&value, attribute, device), "read a property of the device");
  return value;
}

inline bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status), "ask whether a stream is captured");
  return status != cudaStreamCaptureStatusNone;
}

}  // namespace stencils
