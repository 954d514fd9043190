// Buffers and variants for tests that run on a GPU and under the shim alike.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "library/device/check.hpp"
#include "variants/variant.hpp"

namespace stencils::test {

#ifdef STENCILS_SHIM
inline constexpr bool kUnderShim = true;
#else
inline constexpr bool kUnderShim = false;
#endif

/// While it lives, the shim stands for another device. A real GPU stays as it is.
class OtherDevice {
 public:
#ifdef STENCILS_SHIM
  explicit OtherDevice(const shim::Device& device) : before_(std::exchange(shim::device, device)) {}
  explicit OtherDevice(int multiprocessors)
      : OtherDevice(shim::Device{.multiprocessors = multiprocessors}) {}
  OtherDevice(const OtherDevice&) = delete;
  OtherDevice& operator=(const OtherDevice&) = delete;
  ~OtherDevice() { shim::device = before_; }

 private:
  shim::Device before_;
#else
  explicit OtherDevice(int /*multiprocessors*/) {}
#endif
};

inline bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

template <class Call>
std::vector<std::string> variant_names() {
  std::vector<std::string> names;
  for (const auto& variant : variants::registry<Call>()) names.push_back(variant.name);
  std::ranges::sort(names);
  return names;
}

template <class Call>
const variants::Variant<Call>& find_variant(std::string_view name) {
  for (const auto& variant : variants::registry<Call>()) {
    if (variant.name == name) return variant;
  }
  throw std::out_of_range("no variant " + std::string(name));
}

/// A suite whose parameter is a variant's name. It skips the variants that cannot run here.
template <class Call>
class VariantTest : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] const variants::Variant<Call>& variant() const {
    return find_variant<Call>(GetParam());
  }

  void SetUp() override {
    if (const auto& reason = variant().unavailable) GTEST_SKIP() << *reason;
    if (variant().processor == variants::Processor::gpu && !has_gpu()) GTEST_SKIP() << "no GPU";
  }
};

inline std::string name_of_parameter(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

/// An array in the memory of a processor. It ends where its allocation ends, so that the
/// sanitizers see an overrun.
template <class T>
class Buffer {
 public:
  Buffer(variants::Processor processor, const std::vector<T>& values) : size_(values.size()) {
    if (processor == variants::Processor::cpu) {
      host_ = values;
    } else if (size_ != 0) {
      T* memory = nullptr;
      check(cudaMalloc(&memory, size_ * sizeof(T)), "allocate a test's buffer");
      device_.reset(memory);
      check(cudaMemcpy(memory, values.data(), size_ * sizeof(T), cudaMemcpyDefault), "upload");
    }
  }

  [[nodiscard]] T* data() { return device_ ? device_.get() : host_.data(); }

  [[nodiscard]] std::vector<T> values() const {
    if (!device_) return host_;
    std::vector<T> values(size_);
    check(cudaMemcpy(values.data(), device_.get(), size_ * sizeof(T), cudaMemcpyDefault),
          "run a kernel and download its output");
    return values;
  }

 private:
  struct Free {
    void operator()(T* memory) const { cudaFree(memory); }
  };

  std::size_t size_;
  std::vector<T> host_;
  std::unique_ptr<T, Free> device_;
};

}  // namespace stencils::test
