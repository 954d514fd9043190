// The paths of the CPU box mean that small images do not reach, and radii far beyond the image.

#include "tests/kernels/box_mean_support.hpp"
#include "tests/kernels/random_problems.hpp"

namespace stencils::test {
namespace {

const variants::BoxMeanVariant& cpu() {
  return find_variant<variants::BoxMeanCall>("cpu");
}

void check_with_random_options(const variants::BoxMeanVariant& variant, RandomProblems& random,
                               std::int64_t width, std::int64_t height, Radius radius) {
  const BoxMeanProblem problem{random.type(),
                               width,
                               height,
                               static_cast<int>(random.between(1, 4)),
                               {radius, random.border(), random.rounding()}};
  EXPECT_TRUE(check_on_random_pixels(variant, problem, random.placements(), random.engine));
}

TEST(CpuBoxMean, RowsOfSeveralStrips) {
  RandomProblems random(1);
  for (int i = 0; i < 40 && !HasFailure(); ++i) {
    const Radius radius{random.between(0, random.pick({3, 40, 700})), random.between(0, 9)};
    const std::int64_t width = random.between(4000, 13000);
    check_with_random_options(cpu(), random, width, random.between(1, 5), radius);
  }
}

TEST(CpuBoxMean, WindowsOfSeveralLevelsOfChunks) {
  RandomProblems random(2);
  for (int i = 0; i < 40 && !HasFailure(); ++i) {
    const Radius radius{random.between(0, 3), random.between(0, random.pick({100, 1000, 9000}))};
    const std::int64_t height = random.between(100, 3000);
    check_with_random_options(cpu(), random, random.between(1, 8), height, radius);
  }
}

TEST(CpuBoxMean, StaysWithinItsBoundAtRadius1024) {
  if (kUnderShim) GTEST_SKIP() << "too large for the sanitizers";
  const BoxMeanProblem problem{ElementType::f32, 2100, 2100, 1, {1024}};
  const std::vector<float> input(problem.elements(), 0.1F);
  const auto output = run_box_mean(cpu(), problem, input).value_or(std::vector<float>{0});
  const auto [least, most] = std::ranges::minmax(output);
  EXPECT_NEAR(least, 0.1F, 1e-6);
  EXPECT_NEAR(most, 0.1F, 1e-6);
}

// A bright pixel beside one that is a step darker gives means just under an integer, and the sums
// grow through every limit at which the kernel changes its types.
TEST(CpuBoxMean, DividesExactlyAtEveryWindowSize) {
  const auto check = [](ElementType type, auto top) {
    using T = decltype(top);
    const std::vector<T> input = {top, static_cast<T>(top - 1), top, top, top, top};
    for (std::int64_t radius = 1; radius < 5'000'000; radius += 1 + radius / 16) {
      for (const Rounding rounding : {Rounding::truncate, Rounding::nearest}) {
        for (const auto& pixels : {input, std::vector<T>(6, top)}) {
          const BoxMeanProblem problem{type, 3, 2, 1, {radius, Border::replicate, rounding}};
          const auto output = run_box_mean(cpu(), problem, pixels).value_or(std::vector<T>(6));
          ASSERT_TRUE(matches_reference(cpu(), problem, pixels, output)) << describe(problem);
        }
      }
    }
  };
  check(ElementType::u8, std::uint8_t{255});
  check(ElementType::u16, std::uint16_t{65535});
}

class FarRadius : public BoxMeanVariantTest {};

TEST_P(FarRadius, CostsNoMoreThanTheImage) {
  RandomProblems random(3);
  const auto radius = [&] { return random.between(0, random.pick({10, 60, 1'000'000})); };
  for (int i = 0; i < 200 && !HasFailure(); ++i) {
    const std::int64_t width = random.between(1, 9);
    const std::int64_t height = random.between(1, 9);
    check_with_random_options(variant(), random, width, height, {radius(), radius()});
  }
}

INSTANTIATE_TEST_SUITE_P(All, FarRadius, testing::Values("cpu", "radius_loop"), name_of_parameter);

}  // namespace
}  // namespace stencils::test
