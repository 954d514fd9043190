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

Description describe(const BoxMeanProblem& spec) {
  const auto [radius, border, rounding] = spec.options;
  const std::string shape = shape_text(Shape{spec.width, spec.height});
  Description description;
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
    description.error_bound =
        std::min((window_taps(spec) + kOtherRoundings) * kUnitRoundoff, kLoosestBound);
  } else {
    description.columns["rounding"] = name_of(rounding);
  }
  return description;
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
    variants::with_pixel_type(spec_.type, [&]<class T>(T) {
      reference::box_mean<T>(view(static_cast<const T*>(arrays[0])),
                             view(static_cast<reference::Mean<T>*>(truth)), spec_.options);
    });
  }

  void solve_magnitudes(const Inputs& arrays, double* magnitudes) const override {
    reference::box_mean_magnitude(view(static_cast<const float*>(arrays[0])), view(magnitudes),
                                  spec_.options);
  }

  // Enough pixels to fill a GPU, and enough taps to outweigh the rest of a thread's work.
  [[nodiscard]] ProblemPointer probe() const override {
    constexpr std::int64_t kSide = 1024;
    constexpr std::int64_t kRadius = 8;
    BoxMeanProblem small = spec_;
    small.width = small.height = kSide;
    Radius& radius = small.options.radius;
    radius = {std::min(radius.x, kRadius), std::min(radius.y, kRadius)};
    return make_problem(small);
  }

 private:
  template <class T>
  [[nodiscard]] ImageView<T> view(T* pixels) const {
    return dense_view(pixels, spec_.width, spec_.height, spec_.channels);
  }

  BoxMeanProblem spec_;
};

}  // namespace

ProblemPointer make_problem(const BoxMeanProblem& spec) {
  validate_problem(BoxMeanCall{spec}.input<float>(), spec.options);
  return std::make_shared<BoxMean>(spec);
}

}  // namespace stencils::harness
