#include "tests/shim/threads.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace shim {
namespace {

using boost::context::fiber;

constexpr int kWarpSize = 32;
// AddressSanitizer's red zones make the frames of unrolled kernels large.
constexpr std::size_t kStackBytes = std::size_t{256} << 10;

enum class State : std::uint8_t { ready, waits_for_warp, waits_for_block, exited };

struct Thread {
  fiber self;
  fiber scheduler;
  State state = State::exited;
  uint3 index = {};
  int lane = 0;
};

struct Block {
  std::deque<Thread> threads;
  Thread* current = nullptr;
  const std::function<void()>* kernel = nullptr;
  WarpValues given;
  WarpValues exchanged;
  std::vector<std::byte> shared;
};

// Never destroyed: unwinding a fiber throws, which AddressSanitizer cannot follow across stacks.
Block& block() {
  static auto* const instance = new Block;
  return *instance;
}

void suspend(State state) {
  Thread& thread = *block().current;
  thread.state = state;
  thread.scheduler = std::move(thread.scheduler).resume();
}

void add_thread() {
  Thread& thread = block().threads.emplace_back();
  thread.self = fiber(std::allocator_arg, boost::context::fixedsize_stack(kStackBytes),
                      [&thread](fiber&& scheduler) -> fiber {
                        thread.scheduler = std::move(scheduler);
                        // Were it plainly endless, AddressSanitizer would warn of a call that never
                        // returns.
                        while (block().kernel != nullptr) {
                          (*block().kernel)();
                          suspend(State::exited);
                        }
                        return std::move(thread.scheduler);
                      });
}

/// Runs a warp as far as its next `__syncthreads`. Returns whether any lane waits there.
bool run_warp(std::span<Thread* const> lanes) {
  for (;;) {
    block().given = {};
    for (Thread* thread : lanes) {
      if (thread->state == State::exited) continue;
      block().current = thread;
      threadIdx = thread->index;
      thread->self = std::move(thread->self).resume();
    }
    const auto any = [&](State state) {
      return std::ranges::any_of(lanes, [&](const Thread* t) { return t->state == state; });
    };
    if (!any(State::waits_for_warp)) return any(State::waits_for_block);
    if (any(State::waits_for_block)) {
      std::fputs("shim: some lanes of a warp wait at a barrier and others at a shuffle\n", stderr);
      std::abort();
    }
    block().exchanged = block().given;
  }
}

/// A missing barrier shows only when a reader runs before its writer, so the order alternates.
void run_block(std::vector<std::vector<Thread*>>& warps) {
  std::ranges::reverse(warps);
  for (auto& lanes : warps) {
    std::ranges::reverse(lanes);
    for (Thread* thread : lanes) thread->state = State::ready;
  }
  std::ranges::fill(block().shared, std::byte{0xff});
  for (bool waiting = true; waiting;) {
    waiting = false;
    for (const auto& lanes : warps) waiting |= run_warp(lanes);
  }
}

}  // namespace

void run_grid(dim3 grid, dim3 shape, std::size_t shared_bytes,
              const std::function<void()>& kernel) {
  const unsigned count = shape.x * shape.y * shape.z;
  while (block().threads.size() < count) add_thread();
  std::vector<std::vector<Thread*>> warps((count + kWarpSize - 1) / kWarpSize);
  for (unsigned i = 0; i < count; ++i) {
    Thread& thread = block().threads[i];
    thread.index = {i % shape.x, i / shape.x % shape.y, i / shape.x / shape.y};
    thread.lane = static_cast<int>(i % kWarpSize);
    warps[i / kWarpSize].push_back(&thread);
  }
  block().kernel = &kernel;
  block().shared = std::vector<std::byte>(shared_bytes);
  gridDim = grid;
  blockDim = shape;
  for (blockIdx.z = 0; blockIdx.z < grid.z; ++blockIdx.z) {
    for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y) {
      for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) run_block(warps);
    }
  }
}

void wait_for_block() {
  suspend(State::waits_for_block);
}

const WarpValues& exchange_in_warp(std::uint64_t value) {
  block().given.values[lane()] = value;
  block().given.present |= 1U << lane();
  suspend(State::waits_for_warp);
  return block().exchanged;
}

int lane() {
  return block().current->lane;
}

void* dynamic_shared() {
  return block().shared.data();
}

}  // namespace shim
