// The panels are right with any plan, not only with the one that is predicted to be fastest.

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "library/box_mean/panels/panels.hpp"
#include "tests/kernels/box_mean_support.hpp"
#include "tests/kernels/random_problems.hpp"
#include "variants/box_mean/tuned.hpp"

namespace stencils::test {
namespace {

class Panels : public testing::TestWithParam<ElementType> {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "no GPU";
  }

  static const variants::BoxMeanVariant& chosen() {
    return find_variant<variants::BoxMeanCall>("panels");
  }

  BoxMeanProblem problem(std::int64_t width, std::int64_t height, Radius radius) {
    const int channels = random_.one_in(2) ? 1 : static_cast<int>(random_.between(2, 4));
    return {GetParam(), width, height, channels, {radius, random_.border(), random_.rounding()}};
  }

  /// Returns whether a block can hold such a panel.
  bool check(const BoxMeanProblem& problem, const panels::Aim& aim) {
    static panels::Aim current;
    current = aim;
    variants::BoxMeanVariant variant = chosen();
    variant.prepare = [](const variants::BoxMeanCall& call) {
      return variants::with_job(call, [](const auto& job) -> variants::Launch {
        const auto plan = panels::make_plan(panels::shape_of(job), current, current_limits());
        if (!plan) throw variants::Unsupported("it does not fit");
        return [job, plan](Stream stream) { panels::run(job, *plan, stream); };
      });
    };
    SCOPED_TRACE(testing::Message() << aim.threads << " threads, walks of " << aim.walk_rows);
    const Placements shifted = {{random_.between(0, 15)}, {random_.between(0, 15)}};
    return check_on_random_pixels(
        variant, problem, random_.one_in(4) ? shifted : random_.placements(), random_.engine);
  }

  panels::Aim aim(bool whole_rows) {
    return {whole_rows, random_.pick({32, 96, 160, kUnderShim ? 64 : 768}),
            static_cast<int>(random_.between(1, random_.pick({12, panels::kLongestWalk})))};
  }

  static constexpr int kRadii = panels::kLargestRadius + 1;
  RandomProblems random_{12};
};

TEST_P(Panels, OfWholeRowsAtEveryRadius) {
  const int count = kRadii * kRadii * (kUnderShim ? 1 : 6);
  int checked = 0;
  for (int i = 0; i < count && !HasFailure(); ++i) {
    BoxMeanProblem drawn =
        problem(random_.between(2, random_.pick({10, 40, 90})),
                random_.between(2, random_.pick({10, 70, 150})), {i % kRadii, i / kRadii % kRadii});
    const std::int64_t elements = !kUnderShim && i % 40 == 0 ? 4'000'000 : 10'000;
    drawn.batch = random_.between(1, 1 + elements / drawn.elements());
    if (check(drawn, aim(true))) ++checked;
  }
  EXPECT_GT(checked, count / 2);
}

TEST_P(Panels, OfPiecesAtEveryRadius) {
  const int count = kRadii * kRadii * (kUnderShim ? 1 : 6);
  int checked = 0;
  for (int i = 0; i < count && !HasFailure(); ++i) {
    const std::int64_t widest = !kUnderShim && i % 40 == 0 ? 100'000 : 700;
    BoxMeanProblem drawn =
        problem(random_.between(200, widest), random_.between(2, random_.pick({9, 40})),
                {i % kRadii, i / kRadii % kRadii});
    drawn.batch = random_.pick({1, 1, 3});
    if (check(drawn, aim(false))) ++checked;
  }
  EXPECT_GT(checked, count / 4);
}

TEST_P(Panels, OfSeveralWholeImages) {
  for (std::int64_t size = 26; size <= 64 && !HasFailure(); size += kUnderShim ? 3 : 1) {
    BoxMeanProblem drawn = problem(size, random_.between(26, 40), random_.between(0, 8));
    drawn.channels = 1;
    drawn.batch = random_.between(2, kUnderShim ? 12 : 3000);
    EXPECT_TRUE(check(drawn, {true, 128, 40}));
  }
}

// The last piece is shorter than the radius, so the one before it needs the border too.
TEST_P(Panels, EndJustAfterAPiece) {
  int checked = 0;
  for (std::int64_t width = 65; width <= 113 && !HasFailure(); ++width) {
    BoxMeanProblem drawn = problem(width, 3, {8, 1});
    drawn.channels = 1;
    if (check(drawn, {false, 32, 3})) ++checked;
  }
  EXPECT_GT(checked, 30);
}

// The rows and the columns from the far side are misaligned in every way, and the last band and the
// last piece may be shorter than the radius.
TEST_P(Panels, WrapRoundInBandsAndPieces) {
  const int count = kUnderShim ? 48 : 400;
  int checked = 0;
  for (int i = 0; i < count && !HasFailure(); ++i) {
    const bool whole_rows = i % 2 == 0;
    BoxMeanProblem drawn =
        problem(whole_rows ? random_.between(2, 16) : random_.between(150, 300),
                random_.between(30, 90), {random_.between(0, 8), random_.between(1, 8)});
    drawn.options.border = Border::wrap;
    drawn.batch = random_.pick({1, 2});
    if (check(drawn, {whole_rows, 64, static_cast<int>(random_.between(4, 12))})) ++checked;
  }
  EXPECT_GT(checked, count / 2);
}

TEST_P(Panels, TakeEveryBorderAtTheLargestRadius) {
  for (int border = 0; border <= static_cast<int>(Border::zero); ++border) {
    for (const std::int64_t size : {2, 8, 9, 17, 37}) {
      BoxMeanProblem drawn = problem(size, size, panels::kLargestRadius);
      drawn.options.border = static_cast<Border>(border);
      drawn.batch = 3;
      EXPECT_TRUE(check_on_random_pixels(chosen(), drawn, {}, random_.engine)) << describe(drawn);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Panels,
                         testing::Values(ElementType::u8, ElementType::u16, ElementType::f32,
                                         ElementType::f16, ElementType::bf16),
                         [](const testing::TestParamInfo<ElementType>& type) -> std::string {
                           return facts_of(type.param).name;
                         });

/// Counts up to 17x17, with the largest sums and with those just below.
template <class T>
void expect_exact_division(ElementType type) {
  const auto& variant = find_variant<variants::BoxMeanCall>("panels");
  constexpr int kLargest = std::numeric_limits<T>::max();
  for (const int radius : {0, 1, 3, 7, 8}) {
    const BoxMeanProblem problem{type, 2 * radius + 1, 2 * radius + 1, 1, {radius}};
    std::vector<T> input(problem.elements(), kLargest);
    for (const int centre : {kLargest, kLargest - 1}) {
      input[radius * problem.width + radius] = centre;
      const auto output = run_box_mean(variant, problem, input);
      ASSERT_TRUE(output);
      EXPECT_TRUE(matches_reference(variant, problem, input, *output)) << radius;
    }
  }
  // The image cuts this radius, but not the count.
  EXPECT_TRUE(variant.refuses({type, 5, 5, 1, {1000, Border::zero}}));
}

TEST(PanelsOfIntegers, DivideExactly) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_exact_division<std::uint8_t>(ElementType::u8);
  expect_exact_division<std::uint16_t>(ElementType::u16);
}

// Two channels share a word up to the first of these windows, unless rows start at odd addresses.
TEST(PanelsOfIntegers, CarryNothingIntoTheNextChannel) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("panels");
  for (const Radius radius : {Radius{7, 8}, Radius{8, 8}}) {
    const BoxMeanProblem problem{ElementType::u8, 40, 30, 4, {radius, Border::replicate}};
    std::vector<std::uint8_t> input(problem.elements(), 255);
    for (std::size_t i = 1; i < input.size(); i += 4) input[i] = 0;
    const auto output = run_box_mean(variant, problem, input);
    ASSERT_TRUE(output);
    EXPECT_EQ(*output, input) << radius.x;
  }
  RandomProblems random(13);
  for (int odd = 0; odd < 16; ++odd) {
    const Placements placements{{2 + (odd & 1), 2 + (odd >> 1 & 1)}, {odd >> 2 & 1, odd >> 3}};
    const BoxMeanProblem problem{ElementType::u8,
                                 21,
                                 odd % 3 == 0 ? 1 : 19,
                                 random.pick({2, 4}),
                                 {{4, 0}, random.border(), random.rounding()},
                                 3};
    EXPECT_TRUE(check_on_random_pixels(variant, problem, placements, random.engine));
  }
}

}  // namespace
}  // namespace stencils::test
