#include <cfloat>
#include <cstdint>
#include <optional>
#include <vector>

#include "library/box_mean/sweep/plan.hpp"
#include "tests/kernels/box_mean_support.hpp"
#include "tests/kernels/random_problems.hpp"

namespace stencils::test {
namespace {

std::optional<sweep::Plan> plan_of(const BoxMeanProblem& problem) {
  const BoxMeanOptions& options = problem.options;
  return sweep::make_plan(
      {problem.type == ElementType::f32 ? sweep::kGeometry<float> : sweep::kGeometry<Half>,
       problem.channels, make_axis(problem.width, options.radius.x, options.border),
       make_axis(problem.height, options.radius.y, options.border)},
      current_limits());
}

// The planner decides the route, so this draws problems until enough of them take it.
TEST(Sweep, FillsABareRing) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("sweep");
  RandomProblems random(10);
  int left = kUnderShim ? 16 : 100;
  for (int draw = 0; draw < 100'000 && left > 0; ++draw) {
    const Radius radius{random.between(64, random.pick({95, 160})), random.between(8, 128)};
    const std::int64_t width = radius.x + random.between(1, kUnderShim ? 400 : 2500);
    const std::int64_t height = radius.y + random.between(1, kUnderShim ? 200 : 2500);
    const BoxMeanProblem problem{ElementType::f32, width, height, 1, {radius, random.border()}};
    const auto plan = plan_of(problem);
    if (!plan || plan->route != sweep::Route::bare_ring) continue;
    ASSERT_TRUE(check_on_random_pixels(variant, problem, random.placements(), random.engine));
    if (--left % 8 != 0) continue;
    const std::vector<float> giants(problem.elements(), -FLT_MAX);
    const auto output = run_box_mean(variant, problem, giants);
    ASSERT_TRUE(output);
    EXPECT_TRUE(matches_reference(variant, problem, giants, *output)) << describe(problem);
  }
  EXPECT_EQ(left, 0);
}

TEST(Sweep, MakesLateStrips) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("sweep");
  RandomProblems random(13);
  int left = kUnderShim ? 2 : 6;
  for (int draw = 0; draw < 100'000 && left > 0; ++draw) {
    const Radius radius{random.between(20, 128), random.between(20, 128)};
    const std::int64_t width = radius.x + random.between(1, kUnderShim ? 700 : 12'000);
    const std::int64_t height = radius.y + random.between(1, kUnderShim ? 1500 : 4000);
    const BoxMeanProblem problem{ElementType::f32, width, height, 1, {radius, random.border()}};
    const auto plan = plan_of(problem);
    if (!plan || plan->late_strips == 0) continue;
    ASSERT_TRUE(check_on_random_pixels(variant, problem, random.placements(), random.engine));
    --left;
  }
  EXPECT_EQ(left, 0);
}

// Such blocks have the widest strips, and with an even number of channels those lie in planes.
TEST(Sweep, FillsARingWithTheLargestBlocks) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("sweep");
  const OtherDevice device(2);
  RandomProblems random(15);
  for (int channels = 1; channels <= kMaxChannels; ++channels) {
    int left = kUnderShim ? 3 : 12;
    for (int draw = 0; draw < 100'000 && left > 0; ++draw) {
      const ElementType type = random.pick({ElementType::f16, ElementType::bf16, ElementType::f32});
      const Radius radius{random.between(1, 64), random.between(1, 40)};
      const std::int64_t width = radius.x + random.between(1, kUnderShim ? 1000 : 9000) / channels;
      const std::int64_t height = radius.y + random.between(1, kUnderShim ? 200 : 2000);
      const BoxMeanProblem problem{type, width, height, channels, {radius, random.border()}};
      const auto plan = plan_of(problem);
      if (!plan || plan->threads <= sweep::kGeometry<float>.threads) continue;
      EXPECT_TRUE(check_on_random_pixels(variant, problem, random.placements(), random.engine));
      --left;
    }
    EXPECT_EQ(left, 0) << channels;
  }
}

}  // namespace
}  // namespace stencils::test
