#include "harness/workloads/box_mean_problem.hpp"

#include <algorithm>

#include "harness/support/text.hpp"
#include "harness/workloads/registry.hpp"
#include "library/box_mean/validate.hpp"
#include "reference/box_mean.hpp"
#include "variants/box_mean_call.hpp"

namespace stencils::harness {
namespace {

using variants::BoxMeanCall;

constexpr double kUnitRoundoff = 0x1p-24;
// Beside the additions: forming a count or a reciprocal and applying it, once for each direction.
constexpr double kOtherRoundings = 8;
// What is left of the error when the additions are exact, or their errors cancel.
constexpr double kExactSumRoundings = 32;
// A running sum rounds twice a step, in a sum up to four times that of a corner's window.
constexpr double kDriftRoundingsAStep = 8;
// A sum of a million floats may be this far out; to allow more would be to accept anything.
constexpr double kLoosestBound = 1.0 / 16;

/// The most values that a window adds up.
double window_taps(const BoxMeanProblem& spec) {
  const auto along = [&](std::int64_t radius, std::int64_t size) {
    const double length = 2 * static_cast<double>(radius) + 1;
    const bool clipped =
        spec.options.border == Border::valid || spec.options.border == Border::zero;
    return clipped ? std::min(length, static_cast<double>(size)) : length;
  };
  return along(spec.options.radius.x, spec.width) * along(spec.options.radius.y, spec.height);
}

// docs/verification.md derives these.
Accuracy accuracy_of(const BoxMeanProblem& spec) {
  const auto [radius, border, rounding] = spec.options;
  const double roundings = window_taps(spec) + kOtherRoundings;
  const bool repeats_pixels =
      border == Border::replicate || (border != Border::valid && border != Border::zero &&
                                      (radius.x >= spec.width || radius.y >= spec.height));
  const auto steps = static_cast<double>(spec.width + spec.height);
  const auto bound = [](double count) { return std::min(count * kUnitRoundoff, kLoosestBound); };
  return {.bound = bound(roundings),
          .exact_sum_bound =
              bound(repeats_pixels ? roundings : std::min(roundings, kExactSumRoundings)),
          .drift_bound = bound(roundings + kDriftRoundingsAStep * steps)};
}

std::string flags_of(const BoxMeanProblem& spec) {
  const auto [radius, border, rounding] = spec.options;
  std::string flags = "--radius " + radius_text(radius);
  if (border != Border::valid) flags += " --border " + name_of(border);
  if (spec.channels != 1) flags += " --channels " + std::to_string(spec.channels);
  if (rounding != Rounding::truncate) flags += " --rounding " + name_of(rounding);
  return flags;
}

Description describe(const BoxMeanProblem& spec) {
  const auto [radius, border, rounding] = spec.options;
  Description description;
  description.shape = {spec.width, spec.height};
  description.flags = flags_of(spec);
  description.reach = radius;
  const std::string shape = shape_text(description.shape);
  description.label = shape + (spec.channels == 1 ? "" : "/c" + std::to_string(spec.channels)) +
                      "/r" + radius_text(radius) + "/" + name_of(border) +
                      (rounding == Rounding::truncate ? "" : "/" + name_of(rounding));
  description.columns = {
      {"shape", shape},
      {"radius", radius.x == radius.y ? Cell(radius.x) : Cell(radius_text(radius))},
      {"border", name_of(border)},
      {"channels", std::int64_t{spec.channels}},
  };
  description.extent = {spec.type, spec.width, spec.height, spec.channels};
  description.texture = Texture::terrain;
  description.reference_bytes = spec.elements() * sizeof(double);
  if (spec.type == ElementType::f32) {
    description.accuracy = accuracy_of(spec);
    description.patterns = {
        Pattern::small_integers, Pattern::noise, Pattern::impulses, Pattern::ramp,
        Pattern::saturated,      Pattern::huge,  Pattern::tiny};
  } else {
    description.columns["rounding"] = name_of(rounding);
    description.patterns = {Pattern::noise,     Pattern::impulses,   Pattern::ramp,
                            Pattern::saturated, Pattern::two_levels, Pattern::small_integers};
  }
  return description;
}

template <class T>
ImageView<T> view(const BoxMeanProblem& spec, T* pixels) {
  return dense_view(pixels, spec.width, spec.height, spec.channels);
}

BoxMeanCall make_call(const BoxMeanProblem& spec, const Buffers& buffers) {
  return {spec,           buffers.inputs[0],    buffers.input_pitch,
          buffers.output, buffers.output_pitch, buffers.scratch,
          buffers.block};
}

class BoxMean final : public Problem {
 public:
  explicit BoxMean(const BoxMeanProblem& spec) : Problem(describe(spec)), spec_(spec) {}

  [[nodiscard]] Strategy strategy(const std::string& variant) const override {
    return registered_strategy(variant, spec_, make_call);
  }

  void solve(const Inputs& arrays, void* truth) const override {
    solve_box_mean(spec_, arrays[0], truth);
  }

  void solve_magnitudes(const Inputs& arrays, double* magnitudes) const override {
    reference::box_mean_magnitude(view(spec_, static_cast<const float*>(arrays[0])),
                                  view(spec_, magnitudes), spec_.options);
  }

  // The first has enough pixels to fill a GPU, and enough taps to outweigh the rest of its work.
  [[nodiscard]] std::vector<ProblemPointer> probes() const override {
    std::vector<ProblemPointer> all;
    for (const auto& [side, most] : {std::pair(1024, 8), {2048, 32}, {2048, 128}, {2048, 512}}) {
      BoxMeanProblem probe = spec_;
      probe.width = probe.height = side;
      Radius& radius = probe.options.radius;
      radius = {std::min<std::int64_t>(radius.x, most), std::min<std::int64_t>(radius.y, most)};
      all.push_back(make_problem(probe));
    }
    return all;
  }

  [[nodiscard]] ProblemPointer resized(const Shape& other) const override {
    return make_problem({spec_.type, other[0], other[1], spec_.channels, spec_.options});
  }

  [[nodiscard]] TrialShapes trial_shapes(BlockShape tile) const override {
    return box_mean_trial_shapes(spec_.options.radius, tile);
  }

  [[nodiscard]] std::vector<Mistake> mistakes() const override { return box_mean_mistakes(spec_); }

 private:
  BoxMeanProblem spec_;
};

}  // namespace

void solve_box_mean(const BoxMeanProblem& spec, const void* in, void* truth) {
  variants::with_pixel_type(spec.type, [&]<class T>(T) {
    reference::box_mean<T>(view(spec, static_cast<const T*>(in)),
                           view(spec, static_cast<reference::Mean<T>*>(truth)), spec.options);
  });
}

ProblemPointer make_problem(const BoxMeanProblem& spec) {
  validate_problem(BoxMeanCall{spec}.input<float>(), spec.options);
  return std::make_shared<BoxMean>(spec);
}

}  // namespace stencils::harness
