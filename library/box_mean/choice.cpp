#include "library/box_mean/choice.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "library/box_mean/bands/bands.hpp"
#include "library/box_mean/cheapest.hpp"
#include "library/box_mean/panels/panels.hpp"
#include "library/box_mean/predictions.hpp"
#include "library/box_mean/rings/rings.hpp"
#include "library/box_mean/stacks/stacks.hpp"
#include "library/box_mean/strips/strips.hpp"
#include "library/box_mean/sweep/sweep.hpp"
#include "library/box_mean/tiles/tiles.hpp"
#include "library/box_mean/two_pass/two_pass.hpp"

namespace stencils {
namespace {

template <class T>
Predictor predictor_for(const Job<T>& job, const DeviceLimits& device) {
  return {.element_bytes = sizeof(T),
          .is_float = kIsFloat<T>,
          .channels = job.in.channels,
          .x = job.x,
          .y = job.y,
          .images = job.batch.count,
          .starts_vectors = rows_are_aligned(job, 16),
          .starts_packets = rows_are_aligned(job, tiles::kPacket * sizeof(T)),
          .device = device};
}

/// Whether so much of a block of the sweep would be halo that it is worth asking for memory.
template <class T>
bool crowds_the_sweep(const Job<T>& job) {
  constexpr sweep::Geometry kBlock = sweep::kGeometry<T>;
  constexpr int kLargestHalo = kBlock.threads * kBlock.packet * (kBlock.is_float ? 7 : 8) / 10;
  return job.x.radius > kLargestHalo / 2 / job.in.channels;
}

/// All that a choice depends on, beside the type.
struct Question {
  std::array<std::int64_t, 8> layout;
  Axis x;
  Axis y;
  DeviceLimits device;

  bool operator==(const Question&) const = default;
};

template <class T>
Question question_of(const Job<T>& job) {
  // Views that are aligned alike share a choice, wherever they start.
  const auto alignment = [](const T* pixels) -> std::int64_t {
    // More than any kernel asks for.
    constexpr std::uintptr_t kLargest = 256;
    return std::countr_zero(reinterpret_cast<std::uintptr_t>(pixels) | kLargest);
  };
  return {{job.in.channels, job.batch.count, alignment(job.in.data), job.in.pitch,
           job.batch.in_stride, alignment(job.out.data), job.out.pitch, job.batch.out_stride},
          job.x,
          job.y,
          current_limits()};
}

}  // namespace

template <class T>
std::optional<Choice> choose_within(const Job<T>& job, std::size_t scratch_bytes) {
  const DeviceLimits device = current_limits();
  const Predictor predictor = predictor_for(job, device);
  Cheapest<Choice> fastest;
  const auto offer = [&](const Choice& choice, double microseconds) {
    if (choice.scratch_bytes <= scratch_bytes) fastest.offer(choice, microseconds);
  };

  if (strips::takes(job)) offer({Kernel::strips}, predictor.strips());
  if (Job<T> rows = tiles::laid_in_rows(job); tiles::takes(rows)) {
    rows.x = rows.x.uncut();
    offer({Kernel::tiles}, predictor_for(rows, device).tiles());
  }
  if constexpr (sizeof(T) == 1) {
    const auto plan = stacks::plan_for(job);
    if (plan && predictor.stacks(*plan) < fastest.lowest() && has_tensor_cores()) {
      offer({.kernel = Kernel::stacks, .stacks = *plan}, predictor.stacks(*plan));
    }
  }
  // Planning the others takes the host microseconds, which a small call would notice.
  if (fastest.lowest() > predictor.least_of_panels()) {
    if (const auto plan = panels::plan_for(job)) {
      offer({.kernel = Kernel::panels, .panels = *plan}, plan->microseconds);
    }
  }
  if (fastest.lowest() <= predictor.least_with_a_plan()) return fastest.best();

  if constexpr (sizeof(T) == 1) {
    if (const auto plan = rings::plan_for(job)) {
      offer({.kernel = Kernel::rings, .rings = *plan}, predictor.rings(*plan));
    }
  }
  const auto banded = bands::plan_for(job);
  if (const auto plan = banded && crowds_the_sweep(job) ? std::nullopt : sweep::plan_for(job)) {
    offer({.kernel = Kernel::sweep, .sweep = *plan}, predictor.sweep(*plan));
  }
  if (banded) {
    offer(
        {.kernel = Kernel::bands, .scratch_bytes = bands::scratch_bytes(*banded), .bands = *banded},
        predictor.bands(*banded));
  }
  offer({Kernel::two_pass, two_pass::scratch_bytes(job, two_pass::FloatSums::doubles)},
        predictor.two_pass());
  return fastest.best();
}

template <class T>
Choice choose(const Job<T>& job) {
  // Calls come in series, and planning can take longer than the kernel.
  thread_local Question last{};
  thread_local Choice choice{};
  if (const Question question = question_of(job); question != last) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): two passes take every job
    choice = *choose_within(job, std::numeric_limits<std::size_t>::max());
    last = question;
  }
  return choice;
}

#define STENCILS_INSTANTIATE(T)          \
  template Choice choose(const Job<T>&); \
  template std::optional<Choice> choose_within(const Job<T>&, std::size_t);
STENCILS_FOR_EACH_PIXEL_TYPE(STENCILS_INSTANTIATE)
#undef STENCILS_INSTANTIATE

}  // namespace stencils
