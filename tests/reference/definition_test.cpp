// The definition against values worked out on paper. Everything else is measured against it.

#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <vector>

#include "reference/box_mean.hpp"

namespace stencils::reference {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Means = std::vector<double>;

template <class T>
std::vector<Mean<T>> means(const std::vector<T>& pixels, std::int64_t width,
                           const BoxMeanOptions& options, int channels = 1) {
  const std::int64_t height = std::ssize(pixels) / width / channels;
  std::vector<Mean<T>> out(pixels.size());
  box_mean_by_definition(dense_view(pixels.data(), width, height, channels),
                         dense_view(out.data(), width, height, channels), options);
  return out;
}

/// Each decimal digit of a sum over these counts how often the window holds one pixel.
void expect_sums(Border border, std::int64_t radius, Means sums) {
  const std::vector<float> line = {1, 10, 100, 1000};
  for (double& sum : sums) sum /= static_cast<double>(2 * radius + 1);
  EXPECT_EQ(means(line, 4, {{radius, 0}, border}), sums) << "as a row";
  EXPECT_EQ(means(line, 1, {{0, radius}, border}), sums) << "as a column";
}

TEST(Definition, ValidCountsOnlyWhatIsInside) {
  const std::vector<float> pixels = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(means(pixels, 3, {1}), (Means{3, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 7}));
  EXPECT_EQ(means(pixels, 3, {std::numeric_limits<std::int64_t>::max()}), Means(9, 5));
}

TEST(Definition, Replicate) {
  expect_sums(Border::replicate, 2, {113, 1112, 2111, 3110});
  expect_sums(Border::replicate, 5, {3116, 4115, 5114, 6113});
}

TEST(Definition, Reflect) {
  expect_sums(Border::reflect, 2, {122, 1112, 2111, 2210});
  expect_sums(Border::reflect, 5, {4322, 3332, 2333, 2234});
}

TEST(Definition, Mirror) {
  expect_sums(Border::mirror, 2, {221, 1121, 1211, 1220});
  expect_sums(Border::mirror, 5, {2441, 2432, 2342, 1442});
}

TEST(Definition, Wrap) {
  expect_sums(Border::wrap, 2, {1211, 2111, 1112, 1121});
  expect_sums(Border::wrap, 5, {3233, 2333, 3332, 3323});
}

TEST(Definition, Zero) {
  expect_sums(Border::zero, 2, {111, 1111, 1111, 1110});
  expect_sums(Border::zero, 5, {1111, 1111, 1111, 1111});
}

TEST(Definition, OnePixelFillsEveryBorderButZero) {
  for (const Border border :
       {Border::valid, Border::replicate, Border::reflect, Border::mirror, Border::wrap}) {
    EXPECT_EQ(means(Bytes{90}, 1, {3, border}), Bytes{90});
  }
  EXPECT_EQ(means(Bytes{90}, 1, {1, Border::zero}), Bytes{10});
}

TEST(Definition, IntegersTruncateOrRoundHalvesUp) {
  const Bytes pixels = {0, 1, 1, 2};  // means of 1/2, 2/3, 4/3 and 3/2
  EXPECT_EQ(means(pixels, 4, {1, Border::valid, Rounding::truncate}), (Bytes{0, 0, 1, 1}));
  EXPECT_EQ(means(pixels, 4, {1, Border::valid, Rounding::nearest}), (Bytes{1, 1, 1, 2}));
}

TEST(Definition, ChannelsDoNotMix) {
  const std::vector<std::uint16_t> pixels = {0, 60000, 6, 30000, 12, 0};
  EXPECT_EQ(means(pixels, 3, {1}, 2), (std::vector<std::uint16_t>{3, 45000, 6, 30000, 9, 15000}));
}

TEST(Definition, RadiusZeroCopies) {
  const Bytes pixels = {5, 250, 0, 17, 99, 3};
  EXPECT_EQ(means(pixels, 3, {0}), pixels);
}

}  // namespace
}  // namespace stencils::reference
