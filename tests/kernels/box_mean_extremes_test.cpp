// The library's float means at the ends of their range, and where their sums are exact.

#include <cfloat>
#include <cmath>

#include "reference/box_mean.hpp"
#include "tests/kernels/box_mean_support.hpp"
#include "tests/kernels/random_problems.hpp"

namespace stencils::test {
namespace {

using Floats = std::vector<float>;

class Extremes : public BoxMeanVariantTest {
 protected:
  /// Problems for each of the kernels that `auto` chooses from.
  std::vector<BoxMeanProblem> problems(ElementType type) {
    std::vector<BoxMeanProblem> all;
    for (const Radius radius :
         {Radius{1}, Radius{2}, Radius{4}, {0, 3}, Radius{20}, {300, 9}, {210, 70}, {1100, 2}}) {
      for (const int channels : {1, 3}) {
        const std::int64_t width = radius.x + (channels == 1 ? 300 : 41);
        all.push_back({type,
                       width,
                       radius.y + 21,
                       channels,
                       {radius, random_.border()},
                       channels == 1 ? 1 : 2});
      }
    }
    all.push_back({type, 28, 28, 1, {2}, 9});
    all.push_back({type, 9000, 1, 1, {3}});
    all.push_back({type, 7, 5, 1, {9, Border::reflect}});
    return all;
  }

  /// Empty if the variant declines, which `auto` and `cpu` never do.
  template <class T>
  std::vector<T> run(const BoxMeanProblem& problem, const std::vector<T>& input) {
    const auto output = run_box_mean(variant(), problem, input, random_.placements());
    EXPECT_TRUE(output || (GetParam() != "auto" && GetParam() != "cpu"));
    return output.value_or(std::vector<T>{});
  }

  template <class T>
  void expect_correct_rounding(ElementType type) {
    for (const BoxMeanProblem& problem : problems(type)) {
      std::vector<T> input(problem.elements());
      for (T& pixel : input) pixel = T(static_cast<float>(random_.between(-20, 255)));
      const std::vector<T> output = run(problem, input);
      std::vector<double> means(problem.elements() / problem.batch);
      for (std::size_t first = 0; first < output.size(); first += means.size()) {
        reference::box_mean<T>(
            dense_view<const T>(&input[first], problem.width, problem.height, problem.channels),
            dense_view(means.data(), problem.width, problem.height, problem.channels),
            problem.options);
        for (std::size_t i = 0; i < means.size(); ++i) {
          ASSERT_EQ(float(output[first + i]), float(T(static_cast<float>(means[i]))))
              << describe(problem);
        }
      }
    }
  }

  /// Giants of both signs, an infinity and a NaN, at the ends of the rows.
  template <class T>
  void expect_giants_to_stay_finite(ElementType type, float giant, float elsewhere) {
    for (const BoxMeanProblem& problem : problems(type)) {
      std::vector<T> input(problem.elements(), T(elsewhere));
      const std::int64_t row = problem.width * problem.channels;
      for (std::int64_t i = 0; i < problem.elements(); ++i) {
        if (i % row < row / 8 && i / row % 32 < 19)
          input[i] = T(i / row % 32 < 12 ? -giant : giant);
      }
      if (random_.one_in(2)) input[row - 1] = T(random_.pick({INFINITY, NAN}));
      const std::vector<T> output = run(problem, input);
      if (output.empty()) continue;
      EXPECT_TRUE(matches_reference(variant(), problem, input, output)) << describe(problem);
    }
  }

  RandomProblems random_{5};
};

TEST_P(Extremes, AConstantImageComesBackUnchanged) {
  for (const float value : {1.0F, 3.0F, 255.0F, 1e-40F, 0x1p127F}) {
    for (BoxMeanProblem problem : problems(ElementType::f32)) {
      if (problem.options.border == Border::zero) problem.options.border = Border::valid;
      // Beyond this the sum of those two is not exact.
      if ((value == 255 || value < 1) && problem.options.radius.x > 4) continue;
      for (const float mean : run(problem, Floats(problem.elements(), value))) {
        ASSERT_EQ(mean, value) << describe(problem);
      }
    }
  }
}

TEST_P(Extremes, TheMeanOfAnExactSumIsRoundedCorrectly) {
  expect_correct_rounding<float>(ElementType::f32);
  expect_correct_rounding<Half>(ElementType::f16);
  expect_correct_rounding<BFloat16>(ElementType::bf16);
}

TEST_P(Extremes, AFillValueComesBack) {
  const std::pair<BoxMeanProblem, float> cases[] = {
      {{ElementType::f32, 7, 7, 1, {3}}, 9.96921e36F},
      {{ElementType::f32, 400, 310, 1, {300}}, 1e34F},
      {{ElementType::f32, 90, 40, 1, {9}}, FLT_MAX},
      {{ElementType::f32, 300, 40, 1, {3}}, -FLT_MAX}};
  for (const auto& [problem, value] : cases) {
    for (const float mean : run(problem, Floats(problem.elements(), value))) {
      ASSERT_NEAR(mean / value, 1, 1e-5) << describe(problem);
    }
  }
}

TEST_P(Extremes, ANoDataValueStaysInItsWindows) {
  const Floats right = {-FLT_MAX, -FLT_MAX / 3 * 2, -FLT_MAX / 3, 5, 5, 5};
  const Floats means =
      run({ElementType::f32, 6, 1, 1, {1}}, Floats{-FLT_MAX, -FLT_MAX, 5, 5, 5, 5});
  for (std::size_t i = 0; i < means.size(); ++i) EXPECT_FLOAT_EQ(means[i], right[i]);
}

TEST_P(Extremes, GiantsGiveFiniteMeansAndLeaveDenormalsAlone) {
  expect_giants_to_stay_finite<float>(ElementType::f32, FLT_MAX, 0x1p-130F);
  expect_giants_to_stay_finite<BFloat16>(ElementType::bf16, 0x1.fep127F, 0x1p-130F);
  expect_giants_to_stay_finite<Half>(ElementType::f16, 65504, 0x1p-24F);
}

INSTANTIATE_TEST_SUITE_P(All, Extremes,
                         testing::Values("auto", "cpu", "sweep", "bands", "tiles", "panels"),
                         name_of_parameter);

}  // namespace
}  // namespace stencils::test
