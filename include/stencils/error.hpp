#pragma once

#include <stdexcept>
#include <string>

namespace stencils {

/// The base of everything that the library throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A call was refused before any work began, so its output is untouched.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// The CUDA runtime reported a failure.
class CudaError : public Error {
 public:
  CudaError(int code, const std::string& message) : Error(message), code_(code) {}

  /// The `cudaError_t` value.
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

}  // namespace stencils
