// Copies of ranges of aligned vectors between global and shared memory. From Hopper on, one thread
// hands a range to the copy engine. Before that, and under the tests' CPU shim, a team copies it.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "library/device/async_copy.cuh"
#include "library/device/shared_address.cuh"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define STENCILS_HAS_BULK_COPY
#endif

namespace stencils {

/// The threads that share a copy.
enum class Team : std::uint8_t { warp, block };

/// Whether any thread of this warp takes part in the block's copies. The first warp always does.
__device__ __forceinline__ bool warp_copies_for_block() {
#ifdef STENCILS_HAS_BULK_COPY
  return threadIdx.x < kWarpSize;
#else
  return true;
#endif
}

/// Whether this thread takes part in its team's copies, which is the same each time. All call it.
__device__ __forceinline__ bool copies_for([[maybe_unused]] Team team) {
#ifdef STENCILS_HAS_BULK_COPY
  if (team == Team::block && !warp_copies_for_block()) return false;
  int is_elected = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, -1; selp.b32 %0, 1, 0, p; }" : "=r"(is_elected));
  return is_elected != 0;
#else
  return true;
#endif
}

/// Calls `copy` with the offset of each of this thread's vectors.
template <class Copy>
__device__ __forceinline__ void share_vectors(Team team, int bytes, Copy copy) {
  const auto threads = team == Team::warp ? kWarpSize : static_cast<int>(blockDim.x);
  for (int i = static_cast<int>(threadIdx.x) % threads * 16; i < bytes; i += threads * 16) copy(i);
}

/// A block's loads, in rounds: each team starts some and ends its round, and after a barrier of the
/// block all wait for that round. It keeps 8 bytes at a `place` in shared memory.
class BulkLoads {
 public:
  /// The whole block calls it, and passes a barrier before the first round.
  __device__ __forceinline__ BulkLoads(int place, [[maybe_unused]] Team team)
      : counter_(shared_address(place)) {
#ifdef STENCILS_HAS_BULK_COPY
    if (threadIdx.x == 0) {
      asm volatile("mbarrier.init.shared.b64 [%0], %1; fence.proxy.async.shared::cta;"
                   :
                   : "r"(counter_), "r"(team == Team::warp ? blockDim.x / kWarpSize : 1)
                   : "memory");
    }
#endif
  }

  // NOLINTBEGIN(readability-convert-member-functions-to-static): they need the counter on Hopper
  /// Those that copy for their team call it, and `end_round` too.
  __device__ __forceinline__ void start([[maybe_unused]] Team team, int address,
                                        const std::uint8_t* from, int bytes) const {
#ifdef STENCILS_HAS_BULK_COPY
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
        :
        : "r"(address), "l"(from), "r"(bytes), "r"(counter_)
        : "memory");
#else
    share_vectors(team, bytes, [&](int i) {
      start_vector_copy_if(true, &at_address<std::uint8_t>(address + i), from + i, 16);
    });
#endif
  }

  /// The team has started so many `bytes` in it.
  __device__ __forceinline__ void end_round([[maybe_unused]] int bytes) const {
#ifdef STENCILS_HAS_BULK_COPY
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(counter_), "r"(bytes)
                 : "memory");
#else
    end_copy_group();
#endif
  }

  /// The rounds count from 0.
  __device__ __forceinline__ void wait([[maybe_unused]] unsigned round) const {
#ifdef STENCILS_HAS_BULK_COPY
    asm volatile(
        "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }"
        :
        : "r"(counter_), "r"(round % 2)
        : "memory");
#endif
  }
  // NOLINTEND(readability-convert-member-functions-to-static)

 private:
  [[maybe_unused]] int counter_;
};

/// The barrier between a block's writes to shared memory and the copies that follow, and between
/// the start of loads and the wait for them.
__device__ __forceinline__ void sync_with_bulk_copies() {
#ifdef STENCILS_HAS_BULK_COPY
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#else
  wait_for_copies<0>();
#endif
  __syncthreads();
}

/// Those that copy for their team call it.
__device__ __forceinline__ void start_bulk_store([[maybe_unused]] Team team, std::uint8_t* to,
                                                 int address, int bytes) {
#ifdef STENCILS_HAS_BULK_COPY
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
               :
               : "l"(to), "r"(address), "r"(bytes)
               : "memory");
#else
  share_vectors(team, bytes,
                [&](int i) { *at_byte<uint4>(to, i) = at_address<uint4>(address + i); });
#endif
}

/// Until this thread's stores no longer need their shared memory.
__device__ __forceinline__ void wait_for_bulk_stores() {
#ifdef STENCILS_HAS_BULK_COPY
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}

}  // namespace stencils
