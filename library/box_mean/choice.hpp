#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "library/box_mean/bands/plan.hpp"
#include "library/box_mean/job.hpp"
#include "library/box_mean/panels/plan.hpp"
#include "library/box_mean/rings/plan.hpp"
#include "library/box_mean/stacks/plan.hpp"
#include "library/box_mean/sweep/plan.hpp"

namespace stencils {

enum class Kernel : std::uint8_t { strips, tiles, stacks, panels, rings, sweep, bands, two_pass };

struct Choice {
  Kernel kernel;
  std::size_t scratch_bytes = 0;
  /// That of the kernel, if it has one.
  stacks::Plan stacks = {};
  panels::Plan panels = {};
  rings::Plan rings = {};
  sweep::Plan sweep = {};
  bands::Plan bands = {};
};

/// The kernel that is predicted to be fastest on the current device. Each thread keeps its last.
template <class T>
Choice choose(const Job<T>& job);

/// The same among those that make do with `scratch_bytes`, if any does.
template <class T>
std::optional<Choice> choose_within(const Job<T>& job, std::size_t scratch_bytes);

}  // namespace stencils
