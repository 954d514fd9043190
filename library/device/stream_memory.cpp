#include "library/device/stream_memory.hpp"

#include <cuda_runtime.h>

#include <cstdint>
#include <limits>
#include <map>
#include <mutex>

#include "library/device/beside_captures.hpp"
#include "library/device/check.hpp"
#include "stencils/memory.hpp"

namespace stencils {
namespace {

bool has_pools() {
  return device_attribute(cudaDevAttrMemoryPoolsSupported) != 0;
}

cudaMemPool_t own_pool() {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  check(cudaGetDevice(&properties.location.id), "find the current device");

  const std::scoped_lock lock(mutex);
  cudaMemPool_t& pool = pools[properties.location.id];
  if (pool == nullptr) {
    check(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
    std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
          "let a memory pool keep its memory");
  }
  return pool;
}

}  // namespace

StreamMemory::StreamMemory(std::size_t bytes, Stream stream)
    : stream_(stream), has_pools_(has_pools()) {
  const BesideCaptures beside_captures;
  if (has_pools_) {
    check(cudaMallocFromPoolAsync(&memory_, bytes, own_pool(), stream), "allocate scratch memory");
  } else if (is_capturing(stream)) {
    throw InvalidArgument("this device cannot allocate in a capture; give the call scratch memory");
  } else {
    check(cudaMalloc(&memory_, bytes), "allocate scratch memory");
  }
}

StreamMemory::~StreamMemory() {
  const BesideCaptures beside_captures;
  if (has_pools_) {
    cudaFreeAsync(memory_, stream_);
  } else {
    cudaStreamSynchronize(stream_);
    cudaFree(memory_);
  }
}

bool StreamMemory::is_cheap(Stream stream) {
  return has_pools() && !is_capturing(stream);
}

void release_scratch_memory() {
  const BesideCaptures beside_captures;
  if (has_pools()) check(cudaMemPoolTrimTo(own_pool(), 0), "release scratch memory");
}

}  // namespace stencils
