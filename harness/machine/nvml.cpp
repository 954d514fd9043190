#include "harness/machine/nvml.hpp"

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <vector>

#include "harness/support/shared_library.hpp"
#include "harness/support/text.hpp"
#include "library/device/check.hpp"

// Not every toolkit has nvml.h, so the little that is needed of its stable interface is here.
namespace stencils::harness {
namespace {

// Bits of nvmlClocksThrottleReasons. The others, such as idling or a chosen clock, are harmless.
constexpr std::uint64_t kPowerCap = 0x4;
constexpr std::uint64_t kHardwareSlowdown = 0x8 | 0x80;
constexpr std::uint64_t kTemperature = 0x20 | 0x40;

struct ProcessInfo {
  unsigned pid;
  std::uint64_t memory;
  unsigned gpu_instance;
  unsigned compute_instance;
};

/// Whether the function exists and succeeds.
template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  auto* const function = find_function<int(Arguments...)>("libnvidia-ml.so.1", name);
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

std::optional<std::string> driver_version() {
  std::array<char, 80> text = {};
  if (call("nvmlInit_v2") &&
      call("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size()))) {
    return text.data();
  }
  return std::nullopt;
}

GpuMonitor::GpuMonitor() {
  // CUDA and NVML number the devices differently, but agree on their addresses.
  int device = 0;
  std::array<char, 32> address = {};
  check(cudaGetDevice(&device), "find the current device");
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), device), "find the device's address");
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByPciBusId_v2", address.data(), &device_)) {
    device_ = nullptr;
  }
}

std::string GpuMonitor::disturbance() const {
  if (device_ == nullptr) return "";
  std::vector<std::string> causes;
  if (std::uint64_t reasons = 0;
      call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons)) {
    if ((reasons & kPowerCap) != 0) causes.emplace_back("throttled by the power cap");
    if ((reasons & kTemperature) != 0) causes.emplace_back("throttled by temperature");
    if ((reasons & kHardwareSlowdown) != 0) causes.emplace_back("throttled by the hardware");
  }
  std::array<ProcessInfo, 256> processes = {};
  unsigned count = processes.size();
  if (call("nvmlDeviceGetComputeRunningProcesses_v3", device_, &count, processes.data()) &&
      count > 1) {
    causes.emplace_back("another process is using the GPU");
  }
  return join(causes, "; ");
}

}  // namespace stencils::harness
