#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "library/box_mean/rings/plan.hpp"
#include "tests/kernels/box_mean_support.hpp"
#include "tests/kernels/random_problems.hpp"

namespace stencils::test {
namespace {

// Bands of many steps, in which the ring comes round, with and without the window's rows in it.
TEST(Rings, ComeRound) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  RandomProblems random(7);
  for (const int radius : {13, 64, 128}) {
    for (const std::int64_t width : {2048, 2047}) {
      const Border border = width % 2 == 0 ? random.border() : Border::mirror;
      const BoxMeanProblem problem{
          ElementType::u8, width, kUnderShim ? 300 : 4000, 1, {{5, radius}, border}};
      EXPECT_TRUE(check_on_random_pixels(variant, problem, {}, random.engine));
    }
  }
}

TEST(Rings, OfEveryReachAlignedOrNot) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  RandomProblems random(4);
  for (int channels = 1; channels <= kMaxChannels; ++channels) {
    for (int x = 0; x <= std::min(128, 384 / channels); x += kUnderShim && x > 3 ? 13 : 1) {
      const Radius radius{x, random.between(0, random.one_in(4) ? 128 : 20)};
      const bool aligned = random.one_in(2);
      const int shortest = x * channels > 192 ? 1536 / channels : x + 16;
      const std::int64_t least = shortest + random.between(0, random.pick({40, 2200}) / channels);
      const std::int64_t width = aligned ? (least + 15) / 16 * 16 : least;
      const std::int64_t height = radius.y + random.between(1, kUnderShim ? 20 : 500);
      BoxMeanOptions options{radius, random.border(), random.rounding()};
      const Placements placements = aligned
                                        ? Placements{{0, 16}, {}}
                                        : Placements{{random.between(0, 15), random.between(0, 5)},
                                                     {random.between(0, 15), 1}};
      ASSERT_TRUE(check_on_random_pixels(
          variant, {ElementType::u8, width, height, channels, options, random.pick({1, 1, 1, 2})},
          placements, random.engine));
    }
  }
}

// The shortest row that no strip spans, with the longest border that a loader fills.
TEST(Rings, FillTheLongestBorder) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  RandomProblems random(5);
  for (int border = 0; border <= static_cast<int>(Border::zero); ++border) {
    for (const std::int64_t width : {512, 513}) {
      const BoxMeanProblem problem{
          ElementType::u8, width, 12, 3, {{128, 2}, static_cast<Border>(border)}};
      EXPECT_TRUE(check_on_random_pixels(variant, problem, {}, random.engine));
    }
  }
  EXPECT_TRUE(variant.refuses({ElementType::u8, 511, 12, 3, {{65, 2}}}));
}

// The halo, which is whole sectors where it can be, would be longer than these rows.
TEST(Rings, WrapRowsThatAreHardlyWiderThanTheRadius) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  RandomProblems random(8);
  for (const std::int64_t width : {16, 48}) {
    const BoxMeanProblem problem{ElementType::u8, width, 20, 1, {{width - 1, 2}, Border::wrap}};
    EXPECT_TRUE(check_on_random_pixels(variant, problem, {}, random.engine));
  }
}

// In one strip and in several, with the window's rows in the ring and without.
TEST(Rings, WrapUnalignedRows) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  RandomProblems random(9);
  for (const std::int64_t width : {67, 1155}) {
    for (const Radius radius : {Radius{1, 3}, Radius{64, 13}, Radius{33, 128}}) {
      const BoxMeanProblem problem{ElementType::u8,
                                   width,
                                   kUnderShim ? 141 : 3001,
                                   random.pick({1, 3}),
                                   {radius, Border::wrap}};
      EXPECT_TRUE(check_on_random_pixels(variant, problem, random.placements(), random.engine));
    }
  }
}

// The gap between a row and its repetition follows from its length, and its shift from its address.
TEST(Rings, WrapRowsOfEveryLengthAndShift) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  RandomProblems random(10);
  for (std::int64_t excess = 0; excess < rings::kAlignment; ++excess) {
    for (const auto& [width, radius] : {std::pair{16, 15}, std::pair{1600, 128}}) {
      const BoxMeanProblem problem{
          ElementType::u8, width + excess, 21, width == 16 ? 1 : 3, {{radius, 1}, Border::wrap}};
      // An odd pitch gives the rows every shift.
      const Placements placements{{random.between(0, 15), 1 - excess % 2}, {}};
      EXPECT_TRUE(check_on_random_pixels(variant, problem, placements, random.engine));
    }
  }
}

// Every width and height that an edge can leave occurs, with the largest sums and with those just
// below. Some radii lie to either side of where the division changes its kind, and its weight.
TEST(Rings, DivideExactly) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  for (const int radius : {0, 2, 3, 36, 37, 44, 45, 63, 64, 128}) {
    const BoxMeanProblem problem{ElementType::u8, 2 * radius + 16, 2 * radius + 4, 1, {radius}};
    std::vector<std::uint8_t> input(problem.elements(), 255);
    for (const int centre : {255, 254}) {
      input[radius * problem.width + radius] = centre;
      const auto output = run_box_mean(variant, problem, input);
      ASSERT_TRUE(output);
      EXPECT_TRUE(matches_reference(variant, problem, input, *output)) << radius;
    }
  }
}

// The planner picks the kernel, so this draws problems until each has had some. With an image
// for each multiprocessor it takes wide strips on small ones too.
TEST(Rings, OfEveryKernel) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  const OtherDevice device(1);
  const int images = current_limits().multiprocessors;
  RandomProblems random(15);
  std::map<std::tuple<int, bool, int>, int> left;
  for (int channels = 1; channels <= kMaxChannels; ++channels) {
    for (const int run : rings::kRuns) {
      if (!rings::has_kernel(channels, run)) continue;
      for (const bool aligned : {false, true}) left[{channels, aligned, run}] = 4;
    }
  }
  for (int draw = 0; draw < 100'000 && !left.empty(); ++draw) {
    const int channels = static_cast<int>(random.between(1, kMaxChannels));
    const Radius radius{random.between(0, std::min(128, 192 / channels)),
                        random.between(0, random.one_in(8) ? 128 : 12)};
    const std::int64_t unit = random.pick({1, 16});
    const std::int64_t width = (radius.x + random.between(32, 2400 / channels)) / unit * unit;
    const std::int64_t height = radius.y + random.between(1, 50);
    const BoxMeanOptions options{radius, random.border(), random.rounding()};
    const bool aligned = width * channels % rings::kAlignment == 0;
    const auto plan =
        rings::make_plan({channels, make_axis(width, radius.x, options.border),
                          make_axis(height, radius.y, options.border), images, aligned},
                         current_limits());
    const auto kernel = plan ? left.find({channels, aligned, plan->lanes.run}) : left.end();
    if (kernel == left.end()) continue;
    ASSERT_TRUE(check_on_random_pixels(
        variant, {ElementType::u8, width, height, channels, options, images}, {}, random.engine));
    if (--kernel->second == 0) left.erase(kernel);
  }
  EXPECT_TRUE(left.empty());
}

// The planner decides that, so this draws problems until enough of them have it.
TEST(Rings, GiveTheOuterStripsMoreBands) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("rings");
  const OtherDevice device(11);
  RandomProblems random(14);
  int left = kUnderShim ? 4 : 24;
  for (int draw = 0; draw < 100'000 && left > 0; ++draw) {
    const Radius radius{random.between(1, 48), random.between(0, 40)};
    const int channels = random.pick({1, 3});
    const std::int64_t width = random.between(2400, kUnderShim ? 3600 : 12'000) / channels;
    const std::int64_t height = radius.y + random.between(1, kUnderShim ? 200 : 3000);
    const auto plan =
        rings::make_plan({channels, make_axis(width, radius.x, Border::valid),
                          make_axis(height, radius.y, Border::valid), 1, width % 16 == 0},
                         current_limits());
    if (!plan || plan->outer.count == plan->inner.count) continue;
    EXPECT_TRUE(check_on_random_pixels(
        variant, {ElementType::u8, width, height, channels, {radius}}, {}, random.engine));
    --left;
  }
  EXPECT_EQ(left, 0);
}

}  // namespace
}  // namespace stencils::test
