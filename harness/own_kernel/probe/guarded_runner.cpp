#include "harness/own_kernel/probe/guarded_runner.hpp"

#include <algorithm>

#include "harness/arrays/elements.hpp"
#include "harness/own_kernel/arguments.hpp"
#include "library/arithmetic.hpp"

namespace stencils::harness {
namespace {

// Taken for grey, an RGBA kernel runs over by three arrays; with its sides swapped, by as many
// again.
constexpr std::size_t kArraysOfRoom = 12;
// Only this much of the room is checked: what runs over starts at the array's end.
constexpr std::size_t kGuardBytes = std::size_t{64} << 10;

/// The array between two guards.
std::vector<std::byte> guarded(const Elements& elements, ElementType type, std::byte guard) {
  std::vector<std::byte> bytes(elements.size() * element_bytes(type) + 2 * kGuardBytes, guard);
  for (std::int64_t i = 0; i < std::ssize(elements); ++i)
    store_element(type, &bytes[kGuardBytes], i, elements[i]);
  return bytes;
}

}  // namespace

Runner guarded_runner(Launcher launcher) {
  return [launcher = std::move(launcher), arena = std::make_shared<Buffer>()](
             const Call& call, const Target& target, std::vector<Elements>& arrays) mutable {
    Backend& backend = launcher.backend();
    const ElementType type = target.extent.type;
    const std::size_t room =
        round_up(kArraysOfRoom * target.extent.bytes() + 2 * kGuardBytes, kAlignment);
    const std::size_t total = (arrays.size() + 2) * room;
    if (arena->capacity() < total) {
      arena->reserve(backend, total);
      backend.fill({arena->data(), total}, std::byte{0});
    }
    const auto place_of = [&](std::size_t array) { return arena->data() + (array + 1) * room; };
    const std::size_t output = arrays.size() - 1;
    Buffers buffers = {.output = place_of(output),
                       .scratch = {place_of(output + 1), scratch_bytes_for(target.extent)}};
    std::vector<std::vector<std::byte>> before;
    for (std::size_t i = 0; i <= output; ++i) {
      if (i < output) buffers.inputs.at(i) = place_of(i);
      before.push_back(guarded(arrays[i], type, i < output ? std::byte{0} : kOutputGuard));
      backend.copy(place_of(i) - kGuardBytes, before[i].data(), before[i].size());
    }
    // As harmless as the guards: this is to learn what the kernel means, not to judge it.
    backend.fill_shared_memory(std::byte{0});
    backend.run(launcher.prepare(call, target, buffers, Pace::natural));

    bool is_tidy = true;
    for (std::size_t i = 0; i <= output; ++i) {
      std::vector<std::byte> after(before[i].size());
      backend.copy(after.data(), place_of(i) - kGuardBytes, after.size());
      if (i == output) {
        for (std::int64_t j = 0; j < std::ssize(arrays[i]); ++j)
          arrays[i][j] = load_element(type, &after[kGuardBytes], j);
        std::copy(after.begin() + kGuardBytes, after.end() - kGuardBytes,
                  before[i].begin() + kGuardBytes);
      }
      is_tidy = is_tidy && after == before[i];
    }
    return is_tidy;
  };
}

}  // namespace stencils::harness
