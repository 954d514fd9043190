#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reverse.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>

#include <new>

#include "harness/backend/backend.hpp"
#include "harness/backend/cuda_handles.hpp"
#include "harness/backend/fenced_memory.hpp"

namespace stencils::harness {
namespace {

using Index = thrust::counting_iterator<std::int64_t>;

template <class T>
struct Generate {
  Generator generator;
  __device__ T operator()(std::int64_t index) const { return generator.at<T>(index); }
};

template <class AnyJudge>
struct Poison {
  AnyJudge judge;
  __device__ void operator()(std::int64_t index) const { judge.got(index) = judge.poison(index); }
};

/// Judges with the types chosen at run time: one reduction to compile rather than five.
struct Compare {
  Comparison comparison;

  __host__ __device__ Mismatches operator()(std::int64_t index) const {
    const ElementType type = comparison.extent.type;
    if (comparison.rounded) return Judge<float, double>{comparison}(index);
    if (type == ElementType::u8) return Judge<std::uint8_t, std::uint8_t>{comparison}(index);
    if (type == ElementType::u16) return Judge<std::uint16_t, std::uint16_t>{comparison}(index);
    if (type == ElementType::i32) return Judge<std::int32_t, std::int32_t>{comparison}(index);
    return Judge<float, float>{comparison}(index);
  }
};

struct ChecksumTerm {
  const std::uint64_t* words;
  __host__ __device__ std::uint64_t operator()(std::int64_t index) const {
    return checksum_term(words[index], index);
  }
};

struct Add {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

class DeviceBackend final : public Backend {
 public:
  Memory allocate(std::size_t bytes) override {
    void* start = nullptr;
    const cudaError_t status = cudaMalloc(&start, bytes);
    if (status == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());
      throw std::bad_alloc();
    }
    check(status, "allocate memory");
    return {static_cast<std::byte*>(start), cudaFree};
  }

  Memory allocate_fenced() override { return allocate_fenced_on_device(); }

  std::size_t available_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "tell the free memory");
    return free;
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy memory");
  }

  void fill(std::span<std::byte> memory, std::byte value) override {
    if (memory.empty()) return;
    check(cudaMemset(memory.data(), static_cast<int>(value), memory.size()), "fill memory");
  }

  void generate(void* array, const Generator& generator) override {
    with_element_type(generator.extent.type, [&]<class T>(T) {
      T* const first = static_cast<T*>(array);
      thrust::tabulate(thrust::device, first, first + generator.extent.elements(),
                       Generate<T>{generator});
    });
  }

  void reverse(void* array, const Extent& extent) override {
    with_element_type(extent.type, [&]<class T>(T) {
      T* const first = static_cast<T*>(array);
      thrust::reverse(thrust::device, first, first + extent.elements());
    });
  }

  std::uint64_t checksum(std::span<const std::byte> memory) override {
    return thrust::transform_reduce(
        thrust::device, Index(0), Index(std::ssize(memory) / 8),
        ChecksumTerm{reinterpret_cast<const std::uint64_t*>(memory.data())}, std::uint64_t{0},
        Add());
  }

  void poison(const Comparison& comparison) override {
    with_judge(comparison, [&]<class AnyJudge>(AnyJudge judge) {
      thrust::for_each_n(thrust::device, Index(0), comparison.extent.elements(),
                         Poison<AnyJudge>{judge});
    });
  }

  Mismatches compare(const Comparison& comparison) override {
    return thrust::transform_reduce(thrust::device, Index(0), Index(comparison.extent.elements()),
                                    Compare{comparison}, Mismatches(), Add());
  }

  void run(const Launch& launch) override {
    launch(stream_.get());
    check(cudaGetLastError(), "launch the variant");
    check(cudaDeviceSynchronize(), "run the variant");
  }

  bool is_usable() override { return cudaDeviceSynchronize() == cudaSuccess; }

 private:
  StreamHandle stream_ = make_stream();
};

}  // namespace

Backend& device_backend(int device) {
  check(cudaSetDevice(device), "open the device");
  static DeviceBackend backend;
  return backend;
}

}  // namespace stencils::harness
