#include "harness/verify/trials.hpp"

#include <algorithm>
#include <map>

#include "harness/support/lists.hpp"
#include "harness/support/text.hpp"
#include "harness/verify/patterns.hpp"
#include "harness/verify/tolerance.hpp"

namespace stencils::harness {
namespace {

std::shared_ptr<Specimen> make_specimen(const ProblemPointer& problem, Pattern pattern,
                                        std::uint64_t seed) {
  auto specimen = std::make_shared<Specimen>();
  specimen->problem = problem;
  specimen->pattern = pattern;
  // The data depend on the shape and the pattern alone, so a failure recurs in any battery.
  for (const std::int64_t side : problem->shape) seed = random_bits(seed, side);
  seed = random_bits(seed, static_cast<int>(pattern));
  for (int i = 0; i < problem->inputs; ++i) {
    specimen->inputs.push_back(make_input(*problem, pattern, random_bits(seed, i)));
  }
  specimen->truth.resize(problem->truth_bytes());
  problem->solve(specimen->arrays(), specimen->truth.data());
  if (problem->accuracy) {
    specimen->magnitudes.resize(problem->extent.elements());
    problem->solve_magnitudes(specimen->arrays(), specimen->magnitudes.data());
    specimen->mean_magnitude = mean_magnitude_of(specimen->inputs[0].data(), problem->extent);
  }
  return specimen;
}

class TrialList {
 public:
  TrialList(const Problem& like, std::uint64_t seed) : like_(like), seed_(seed) {}

  void add(const Shape& shape, Pattern pattern, Layout layout = Layout::dense,
           bool is_showcase = false) {
    if (!like_.reach && (layout == Layout::pitched || layout == Layout::padded)) return;
    auto& specimen = specimens_[{shape, pattern}];
    if (!specimen) specimen = make_specimen(like_.resized(shape), pattern, seed_);
    trials_.push_back({specimen, layout, is_showcase});
  }

  std::vector<Trial> sorted() {
    std::ranges::stable_sort(trials_, {}, [](const Trial& trial) {
      return std::pair(trial.is_fenced(), trial.problem().extent.elements());
    });
    return std::move(trials_);
  }

 private:
  const Problem& like_;
  std::uint64_t seed_;
  std::map<std::pair<Shape, Pattern>, std::shared_ptr<Specimen>> specimens_;
  std::vector<Trial> trials_;
};

std::vector<Trial> correctness_trials(const Problem& like, const TrialShapes& shapes, bool thorough,
                                      std::uint64_t seed) {
  constexpr std::array kViews = {Layout::pitched, Layout::padded, Layout::unaligned};
  const Pattern usual = like.patterns.front();
  TrialList list(like, seed);
  for (const Shape& shape : shapes.showcases) {
    // The first input comes twice running, for a variant that rests when nothing has changed.
    list.add(shape, usual, Layout::dense, true);
    for (const Pattern pattern : like.patterns) list.add(shape, pattern, Layout::dense, true);
    for (const Layout layout : kViews) list.add(shape, usual, layout, true);
    // Not the usual input, which the run before has left in shared memory.
    list.add(shape, Pattern::ramp, Layout::staggered, true);
    list.add(shape, usual, Layout::fenced_before);
    list.add(shape, usual, Layout::fenced_after);
  }
  for (const Shape& shape : shapes.quick) list.add(shape, usual);
  // So that a fault that needs one kind of input is also reported on a small shape.
  Shape small(like.shape.size(), 1);
  small[0] = small[1] = 3;
  for (const Pattern pattern : like.patterns) list.add(small, pattern);
  if (!thorough) return list.sorted();

  for (const Shape& shape : shapes.quick) {
    for (const Pattern pattern : std::span(like.patterns).subspan(1)) list.add(shape, pattern);
    for (const Layout layout : kViews) list.add(shape, usual, layout);
    list.add(shape, usual, Layout::fenced_after);
  }
  for (std::size_t i = 0; i < shapes.thorough.size(); ++i) {
    list.add(shapes.thorough[i], usual);
    list.add(shapes.thorough[i], like.patterns[1 + i % (like.patterns.size() - 1)]);
  }
  return list.sorted();
}

std::vector<Trial> robustness_trials(const Problem& like, const TrialShapes& shapes,
                                     std::uint64_t seed) {
  if (!like.accuracy) return {};
  // Thin shapes are cheap, and long enough to leave the window at any radius.
  std::vector<Shape> chosen = shapes.showcases;
  for (const Shape& shape : shapes.quick) {
    if (std::ranges::min(shape) == 3 && std::ranges::max(shape) > 5) add_once(chosen, shape);
  }
  TrialList list(like, seed);
  for (const Shape& shape : chosen) {
    for (const Pattern pattern : {Pattern::nans, Pattern::infinities, Pattern::outliers}) {
      list.add(shape, pattern);
    }
  }
  return list.sorted();
}

}  // namespace

Inputs Specimen::arrays() const {
  Inputs pointers = {};
  for (std::size_t i = 0; i < inputs.size(); ++i) pointers.at(i) = inputs[i].data();
  return pointers;
}

Comparison Specimen::comparison(void* output, const Tolerance& tolerance) const {
  return {.extent = problem->extent,
          .output = output,
          .truth = truth.data(),
          .rounded = problem->accuracy.has_value(),
          .magnitudes = magnitudes.empty() ? nullptr : magnitudes.data(),
          .tolerance = tolerance};
}

std::string Trial::text() const {
  constexpr std::array kLayouts = {"",
                                   " with a pitch longer than its rows",
                                   " with rows padded to 256 elements",
                                   " at an unaligned address",
                                   " with its warps out of step",
                                   " with unmapped memory just before the input",
                                   " with unmapped memory just after the input"};
  return shape_text(problem().shape) + " of " + name_of(specimen->pattern) +
         kLayouts.at(static_cast<std::size_t>(layout));
}

Trials make_trials(const Problem& like, BlockShape tile, bool thorough, std::uint64_t seed) {
  const TrialShapes shapes = like.trial_shapes(tile);
  return {robustness_trials(like, shapes, seed), correctness_trials(like, shapes, thorough, seed)};
}

}  // namespace stencils::harness
