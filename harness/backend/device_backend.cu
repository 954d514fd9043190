#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <map>
#include <new>

#include "harness/backend/cuda_handles.hpp"
#include "harness/backend/fenced_memory.hpp"
#include "harness/backend/loops.hpp"
#include "library/arithmetic.hpp"
#include "library/device/launch.cuh"
#include "library/device/limits.hpp"

namespace stencils::harness {
namespace {

constexpr unsigned kBlockThreads = 256;

template <class Body>
__global__ void for_each_index(std::int64_t count, Body body) {
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) body(index);
}

__global__ void fill_own_shared_memory(int words, std::uint32_t word) {
  // Volatile, as nothing here reads it.
  volatile std::uint32_t* const memory = dynamic_shared<std::uint32_t>();
  for (auto i = static_cast<int>(threadIdx.x); i < words; i += kBlockThreads) memory[i] = word;
}

struct Add {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

struct DeviceLoops {
  template <class Body>
  static void enqueue(std::int64_t count, Body body, Stream stream) {
    const auto blocks = static_cast<unsigned>(ceil_div(count, kBlockThreads));
    launch(for_each_index<Body>, {blocks, kBlockThreads}, stream, count, body);
  }

  static void finish() { check(cudaStreamSynchronize(nullptr), "prepare an array"); }

  template <class Sum, class Term>
  static Sum sum(std::int64_t count, Term term) {
    using Index = thrust::counting_iterator<std::int64_t>;
    return thrust::transform_reduce(thrust::device, Index(0), Index(count), term, Sum{}, Add());
  }
};

class DeviceBackend final : public LoopingBackend<DeviceLoops> {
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

  FencedMemory allocate_fenced(std::size_t least_bytes) override {
    return allocate_fenced_on_device(least_bytes);
  }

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

  void fill_shared_memory(std::byte value) override {
    // A block takes all that a multiprocessor has, and a few waves leave out none of those.
    constexpr unsigned kWaves = 4;
    const DeviceLimits device = current_limits();
    allow_all_shared_memory(fill_own_shared_memory);
    launch(fill_own_shared_memory,
           {kWaves * device.multiprocessors, kBlockThreads,
            static_cast<std::size_t>(device.shared_per_block)},
           nullptr, device.shared_per_block / 4, 0x01010101U * static_cast<std::uint32_t>(value));
    check(cudaStreamSynchronize(nullptr), "fill shared memory");
  }

  void run(const Launch& launch) override {
    launch(stream_.get());
    check(cudaGetLastError(), "launch the variant");
    check(cudaDeviceSynchronize(), "run the variant");
  }

  Launch captured(const Launch& launch) override {
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed), "begin a capture");
    bool is_whole = true;
    try {
      launch(stream_.get());
    } catch (const std::exception&) {
      is_whole = false;
    }
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t instance = nullptr;
    is_whole = cudaStreamEndCapture(stream_.get(), &graph) == cudaSuccess && is_whole &&
               cudaGraphInstantiateWithFlags(&instance, graph, 0) == cudaSuccess;
    if (graph != nullptr) cudaGraphDestroy(graph);
    static_cast<void>(cudaGetLastError());
    if (!is_whole) return launch;
    // `launch` owns the handles that the graph uses.
    return [launch, owned = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy)](
               Stream stream) { check(cudaGraphLaunch(owned.get(), stream), "launch a graph"); };
  }

  bool is_usable() override { return cudaDeviceSynchronize() == cudaSuccess; }

 private:
  StreamHandle stream_ = make_stream();
};

}  // namespace

Backend& device_backend(int device) {
  check(cudaSetDevice(device), "open the device");
  static std::map<int, DeviceBackend> backends;
  return backends[device];
}

}  // namespace stencils::harness
