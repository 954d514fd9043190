// The fast reference against the definition.

#include "reference/box_mean.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

namespace stencils::reference {
namespace {

struct Shape {
  std::int64_t width;
  std::int64_t height;
  int channels = 1;
};

// Every view has one element of padding a row.
template <class T>
ImageView<T> view(T* data, Shape shape) {
  return {data, shape.width, shape.height, shape.width * shape.channels + 1, shape.channels};
}

/// Floats are small multiples of 1/8, so that their sums are exact in any order.
template <class T>
std::vector<T> random_pixels(Shape shape, std::mt19937& random) {
  std::vector<T> pixels((shape.width * shape.channels + 1) * shape.height);
  std::ranges::generate(pixels, [&] {
    if constexpr (std::is_floating_point_v<T>) return static_cast<T>(random() % 2001) / 8 - 125;
    return static_cast<T>(random());
  });
  return pixels;
}

template <class T>
testing::AssertionResult agree(const std::vector<T>& pixels, Shape shape,
                               const BoxMeanOptions& options, double tolerance = 0) {
  std::vector<Mean<T>> fast(pixels.size(), 77);
  std::vector<Mean<T>> defined = fast;
  box_mean(view(pixels.data(), shape), view(fast.data(), shape), options);
  box_mean_by_definition(view(pixels.data(), shape), view(defined.data(), shape), options);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const double got = fast[i];
    const double want = defined[i];
    if (got == want || (std::isnan(got) && std::isnan(want))) continue;
    if (std::isfinite(want) && std::fabs(got - want) <= tolerance * std::fabs(want)) continue;
    return testing::AssertionFailure()
           << shape.width << "x" << shape.height << "x" << shape.channels << ", radius "
           << options.radius.x << "x" << options.radius.y << ", element " << i << ": " << got
           << " against " << want;
  }
  return testing::AssertionSuccess();
}

class FastReference : public testing::TestWithParam<Border> {
 protected:
  std::mt19937 random_{1};

  std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(random_() % end); }

  template <class T>
  void check_random_problems() {
    for (int i = 0; i < 60; ++i) {
      const Shape shape{1 + below(40), 1 + below(12), static_cast<int>(1 + below(4))};
      const BoxMeanOptions options{
          {below(9), below(9)}, GetParam(), static_cast<Rounding>(below(2))};
      ASSERT_TRUE(agree(random_pixels<T>(shape, random_), shape, options));
    }
  }
};

TEST_P(FastReference, AgreesOnRandomProblems) {
  check_random_problems<std::uint8_t>();
  check_random_problems<std::uint16_t>();
  check_random_problems<float>();
}

TEST_P(FastReference, AgreesAtEveryRadiusUpToManyTimesTheImage) {
  for (std::int64_t side = 1; side <= 6; ++side) {
    const Shape shape{side, 7 - side, 2};
    const auto pixels = random_pixels<float>(shape, random_);
    for (std::int64_t radius = 0; radius <= 40; ++radius) {
      ASSERT_TRUE(agree(pixels, shape, {{radius, 1}, GetParam()}));
      ASSERT_TRUE(agree(pixels, shape, {{2, radius}, GetParam()}));
    }
    ASSERT_TRUE(agree(pixels, shape, {{61, 47}, GetParam()}));
    ASSERT_TRUE(agree(pixels, shape, {{1000, 0}, GetParam()}));
  }
}

TEST_P(FastReference, KeepsNanInfinityAndOutliersInTheirWindows) {
  const Shape shape{23, 19};
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  for (const float odd : {std::numeric_limits<float>::quiet_NaN(), kInfinity, 0x1p100F}) {
    for (const std::int64_t radius : {0, 1, 2, 5, 30}) {
      auto pixels = random_pixels<float>(shape, random_);
      pixels[below(std::ssize(pixels))] = odd;
      pixels[below(std::ssize(pixels))] = odd;
      pixels[below(std::ssize(pixels))] = radius < 30 ? -kInfinity : odd;
      ASSERT_TRUE(agree(pixels, shape, {radius, GetParam()}, 1e-12));
    }
  }
}

TEST_P(FastReference, MagnitudeIsTheMeanOfAbsoluteValues) {
  const Shape shape{9, 7, 3};
  const BoxMeanOptions options{{2, 3}, GetParam()};
  std::vector<float> pixels = random_pixels<float>(shape, random_);
  std::vector<double> magnitudes(pixels.size());
  box_mean_magnitude(view<const float>(pixels.data(), shape), view(magnitudes.data(), shape),
                     options);
  for (float& pixel : pixels) pixel = std::fabs(pixel);
  std::vector<double> expected(pixels.size());
  box_mean_by_definition(view<const float>(pixels.data(), shape), view(expected.data(), shape),
                         options);
  EXPECT_EQ(magnitudes, expected);
}

TEST_P(FastReference, TheLargestWindowDoesNotOverflow) {
  const Shape shape{3, 2};
  const std::vector<std::uint16_t> pixels(8, 65535);
  std::vector<std::uint16_t> out(8, 1);
  const Radius radius{(1 << 23) - 1, (1 << 22) - 1};
  box_mean(view(pixels.data(), shape), view(out.data(), shape),
           {radius, GetParam(), Rounding::nearest});
  const std::uint16_t mean = GetParam() == Border::zero ? 0 : 65535;
  EXPECT_EQ(out, (std::vector<std::uint16_t>{mean, mean, mean, 1, mean, mean, mean, 1}));
}

std::string name_of(const testing::TestParamInfo<Border>& info) {
  constexpr std::array kNames = {"valid", "replicate", "reflect", "mirror", "wrap", "zero"};
  return kNames.at(static_cast<std::size_t>(info.param));
}

INSTANTIATE_TEST_SUITE_P(Borders, FastReference,
                         testing::Values(Border::valid, Border::replicate, Border::reflect,
                                         Border::mirror, Border::wrap, Border::zero),
                         name_of);

// Only the pages that are touched take memory.
TEST(FastReferenceOffsets, ReachBeyond32Bits) {
  constexpr std::int64_t kPitch = (std::int64_t{1} << 31) + 5;
  const auto memory = std::make_unique_for_overwrite<std::uint8_t[]>(kPitch + 2);
  memory[0] = 10;
  memory[kPitch] = 30;
  box_mean<std::uint8_t>({memory.get(), 1, 2, kPitch}, {&memory[1], 1, 2, kPitch}, {1});
  EXPECT_EQ(memory[1], 20);
  EXPECT_EQ(memory[kPitch + 1], 20);
}

}  // namespace
}  // namespace stencils::reference
