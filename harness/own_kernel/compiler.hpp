#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stencils::harness {

struct Compilation {
  std::filesystem::path path;
  std::string source;
  /// Each is "NAME=VALUE".
  std::vector<std::string> macros;
  /// 90 for compute capability 9.0.
  int architecture = 0;
};

struct Compiled {
  bool succeeded = false;
  /// The compiler's errors and warnings, with file and line.
  std::string log;
  std::string ptx;
  /// What the driver loads.
  std::string image;
  /// The symbol of the kernel that was asked for.
  std::string symbol;
};

/// Compiles with NVRTC, which may start CUDA: never call it in the parent process.
/// `kernel` is a C++ expression that names one, such as `blur<float>`, or is empty.
Compiled compile(const Compilation& compilation, const std::string& kernel);

}  // namespace stencils::harness
