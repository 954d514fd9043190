#include "harness/backend/fenced_memory.hpp"

#include "harness/backend/driver.hpp"
#include "library/device/check.hpp"

namespace stencils::harness {
namespace {

constexpr std::size_t kReservedBytes = 3 * kFencedBytes;

void map_memory(CUdeviceptr start) {
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  check(cudaGetDevice(&properties.location.id), "find the current device");
  CUmemGenericAllocationHandle handle = 0;
  call_driver<decltype(cuMemCreate)>("cuMemCreate", &handle, kFencedBytes, &properties, 0);
  // The mapping keeps the memory alive, and if it fails the next call says so.
  try_driver<decltype(cuMemMap)>("cuMemMap", start, kFencedBytes, 0, handle, 0);
  call_driver<decltype(cuMemRelease)>("cuMemRelease", handle);
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  call_driver<decltype(cuMemSetAccess)>("cuMemSetAccess", start, kFencedBytes, &access, 1);
}

}  // namespace

Memory allocate_fenced_on_device() {
  try {
    CUdeviceptr reserved = 0;
    call_driver<decltype(cuMemAddressReserve)>("cuMemAddressReserve", &reserved, kReservedBytes, 0,
                                               0, 0);
    const CUdeviceptr start = reserved + kFencedBytes;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers
    Memory memory(reinterpret_cast<std::byte*>(start), [=](std::byte*) {
      try_driver<decltype(cuMemUnmap)>("cuMemUnmap", start, kFencedBytes);
      try_driver<decltype(cuMemAddressFree)>("cuMemAddressFree", reserved, kReservedBytes);
    });
    map_memory(start);
    return memory;
  } catch (const CudaError&) {
    return nullptr;  // not every device or virtual machine lets a program manage its addresses
  }
}

}  // namespace stencils::harness
