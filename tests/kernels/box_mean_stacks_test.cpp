#include <algorithm>
#include <cstdint>

#include "tests/kernels/box_mean_support.hpp"
#include "tests/kernels/random_problems.hpp"

namespace stencils::test {
namespace {

TEST(Stacks, OfEveryWidthAndAlignment) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("stacks");
  RandomProblems random(5);
  for (int i = 0; i < (kUnderShim ? 60 : 400); ++i) {
    const int channels = random.one_in(2) ? 1 : static_cast<int>(random.between(2, 4));
    const std::int64_t unit = random.pick({1, 4, 16});
    const std::int64_t width =
        unit *
        random.between(1, std::max<std::int64_t>(random.pick({16, 64, 768}) / unit / channels, 1));
    const Radius radius{random.between(0, width * channels <= 32 ? 40 : 16 / channels),
                        random.between(0, random.pick({2, 12}))};
    const std::int64_t height =
        radius.y + random.between(1, random.pick({30, 3000}) * 16 / (width + 15) + 1);
    BoxMeanOptions options{radius, random.border(), random.rounding()};
    if (options.border == Border::wrap && width * channels > 32) options.border = Border::valid;
    const std::int64_t on_gpu = i % 20 == 0 ? 4'000'000 : 50'000;
    const std::int64_t pixels = kUnderShim ? 8'000 : on_gpu;
    const std::int64_t images = random.between(1, 1 + pixels / width / height / channels);
    const Placements placements = random.one_in(3)
                                      ? Placements{{random.between(0, 15)}, {random.between(0, 15)}}
                                      : Placements{};
    ASSERT_TRUE(check_on_random_pixels(variant,
                                       {ElementType::u8, width, height, channels, options, images},
                                       placements, random.engine));
  }
}

// A chunk may hold an image's top without its bottom, its bottom without its top, both or neither.
TEST(Stacks, WrapImagesThatChunksCut) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("stacks");
  const OtherDevice device(1);
  RandomProblems random(7);
  for (int i = 0; i < (kUnderShim ? 40 : 300); ++i) {
    const int channels = random.pick({1, 1, 2, 3, 4});
    const std::int64_t width = random.between(1, 32 / channels);
    const Radius radius{random.between(0, 12), random.between(0, random.pick({3, 40}))};
    const std::int64_t height = radius.y + random.between(1, random.pick({8, 200, 3000}));
    const std::int64_t images = random.between(1, 1 + 5000 / height);
    const Placements placements{{random.pick({0, 4, 7})}, {}};
    ASSERT_TRUE(check_on_random_pixels(
        variant, {ElementType::u8, width, height, channels, {radius, Border::wrap}, images},
        placements, random.engine));
  }
  EXPECT_TRUE(variant.refuses({ElementType::u8, 33, 40, 1, {1, Border::wrap}}));
}

// Only the stacks take so wide and high a window with no scratch memory, and only on dense rows.
TEST(Stacks, LeaveEnoughScratchForPaddedRows) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  RandomProblems random(6);
  ASSERT_TRUE(check_on_random_pixels(find_variant<variants::BoxMeanCall>("auto"),
                                     {ElementType::u8, 8, 40, 1, {{9, 32}, Border::reflect}},
                                     {{0, 3}, {0, 5}}, random.engine));
}

}  // namespace
}  // namespace stencils::test
