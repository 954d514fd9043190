// The tuned kernels have many instances and paths. These tests aim at each of them.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "stencils/box_mean.hpp"
#include "tests/kernels/box_mean_support.hpp"
#include "tests/kernels/random_problems.hpp"

namespace stencils::test {
namespace {

class Tuned : public testing::TestWithParam<ElementType> {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "no GPU";
  }

  BoxMeanProblem problem(std::int64_t width, std::int64_t height, int channels, Radius radius) {
    const BoxMeanOptions options{radius, random_.border(), random_.rounding()};
    return {GetParam(), width, height, channels, options, random_.one_in(5) ? 2 : 1};
  }

  /// Halves share their kernels with floats, so the shim gives them fewer problems.
  static int count_of(int on_gpu) {
    const bool is_half = GetParam() == ElementType::f16 || GetParam() == ElementType::bf16;
    if (!kUnderShim) return on_gpu;
    return is_half ? 12 : 40;
  }

  int channels() { return random_.one_in(2) ? 1 : static_cast<int>(random_.between(2, 4)); }

  bool check(const std::string& name, const BoxMeanProblem& problem, const Placements& placements) {
    return check_on_random_pixels(find_variant<variants::BoxMeanCall>(name), problem, placements,
                                  random_.engine);
  }

  void check_strips_aligned_or_not(const BoxMeanProblem& problem) {
    const Placement aligned{0, -problem.width * problem.channels & 15};
    EXPECT_TRUE(check("registers", problem, {aligned, aligned}));
    EXPECT_TRUE(check("registers", problem, {{1, aligned.padding + 1}, {2, aligned.padding + 3}}));
  }

  /// Checks `sweep` on images of several strips and bands, and returns how many it took.
  int check_sweeps(int count, std::int64_t largest_radius) {
    int checked = 0;
    for (int i = 0; i < count && !HasFailure(); ++i) {
      Radius radius = random_.between(0, random_.pick<std::int64_t>({10, 40, largest_radius}));
      if (random_.one_in(3)) radius.y = random_.between(0, 40);
      const int planes = channels();
      const std::int64_t width =
          radius.x + random_.length(6000 / element_bytes(GetParam()) / planes);
      const std::int64_t height = radius.y + random_.length(kUnderShim ? 80 : 600);
      if (check("sweep", problem(width, height, planes, radius), random_.placements())) ++checked;
    }
    return checked;
  }

  /// The same for `bands`, whose windows have a radius of 8 or more.
  int check_bands(int count, std::int64_t widest_bytes) {
    int checked = 0;
    for (int i = 0; i < count && !HasFailure(); ++i) {
      const auto draw = [&](std::int64_t largest) {
        return random_.between(8, random_.pick<std::int64_t>({12, 40, largest}));
      };
      const Radius radius{draw(300), draw(kUnderShim ? 90 : 300)};
      const int planes = static_cast<int>(random_.between(1, kMaxChannels));
      const std::int64_t width =
          radius.x + random_.length(widest_bytes / element_bytes(GetParam()) / planes);
      const std::int64_t height = radius.y + random_.length(kUnderShim ? 40 : 600);
      if (check("bands", problem(width, height, planes, radius), random_.placements())) ++checked;
    }
    return checked;
  }

  RandomProblems random_{2};
};

TEST_P(Tuned, EverySmallWindowAlignedOrNot) {
  for (int planes = 1; planes <= kMaxChannels; ++planes) {
    for (int radius = 1; radius <= (planes == 1 ? 17 : 13) && !HasFailure(); ++radius) {
      // Wide enough for two warps.
      const std::int64_t width = 600 / element_bytes(GetParam()) / planes + random_.between(0, 31);
      const std::int64_t height = 2 * radius + random_.between(0, kUnderShim ? 40 : 300);
      check_strips_aligned_or_not(problem(width, height, planes, radius));
    }
  }
}

TEST_P(Tuned, SmallWindowsThatAreNotSquare) {
  for (int i = 0; i < count_of(300) && !HasFailure(); ++i) {
    const int planes = channels();
    const Radius radius{random_.between(0, random_.pick({2, 8})), random_.between(0, 12)};
    const std::int64_t width = 600 / element_bytes(GetParam()) / planes + random_.between(0, 31);
    const Placement aligned{0, -width * planes & 15};
    EXPECT_TRUE(check("registers", problem(width, random_.between(1, 80), planes, radius),
                      random_.one_in(2) ? Placements{aligned, aligned} : random_.placements()));
  }
}

// Floats have a kernel for each of these.
TEST_P(Tuned, EveryWindowOfOneChannelUpToRadius4) {
  for (int i = 1; i < 25 && !HasFailure(); ++i) {
    const Radius radius{i / 5, i % 5};
    const std::int64_t width = 600 / element_bytes(GetParam()) + random_.between(0, 31);
    check_strips_aligned_or_not(problem(width, 2 * radius.y + random_.between(10, 20), 1, radius));
  }
}

TEST_P(Tuned, TilesOfWholeRowsAndOfPieces) {
  for (int i = 0; i < 2 * count_of(200) && !HasFailure(); ++i) {
    const auto draw = [&] { return random_.between(0, random_.pick({3, 8, 22})); };
    const Radius radius{draw(), draw()};
    const std::int64_t width = radius.x + 1 + random_.between(0, random_.pick({8, 130, 2200}));
    BoxMeanProblem drawn = problem(random_.one_in(2) ? (width + 3) / 4 * 4 : width,
                                   radius.y + random_.between(1, 20), channels(), radius);
    if (width < 100) drawn.batch = random_.between(1, 30);
    EXPECT_TRUE(check("tiles", drawn, random_.placements()));
  }
}

TEST_P(Tuned, TilesWhoseWindowsSpanTheImage) {
  for (int i = 0; i < count_of(200) && !HasFailure(); ++i) {
    const auto side = [&](bool is_short) { return random_.between(2, is_short ? 16 : 400); };
    const std::int64_t width = side(i % 3 != 0);
    const std::int64_t height = side(i % 3 != 1);
    const auto radius = [&](std::int64_t size) {
      return random_.between(size <= 16 ? size - 1 : 0, size <= 16 ? random_.pick({16, 22}) : 9);
    };
    EXPECT_TRUE(check("tiles", problem(width, height, channels(), {radius(width), radius(height)}),
                      random_.placements()));
  }
}

// Their blocks have as few as one thread, which must still set up all of shared memory.
TEST_P(Tuned, TinyImages) {
  for (const char* name : {"tiles", "stacks", "panels", "sweep", "registers"}) {
    for (std::int64_t width = 1; width <= 5; ++width) {
      for (std::int64_t height = 1; height <= 9 && !HasFailure(); ++height) {
        for (const Border border : {Border::valid, random_.border()}) {
          const bool is_taken = check(name, {GetParam(), width, height, 1, {2, border}}, {});
          EXPECT_TRUE(is_taken || border != Border::valid || name != std::string("tiles"));
        }
      }
    }
  }
}

TEST_P(Tuned, LinesAndColumns) {
  for (int i = 0; i < (kUnderShim ? 4 : 24) && !HasFailure(); ++i) {
    const int planes = 1 + i % kMaxChannels;
    const std::int64_t length = (i % 2 == 0 ? 530'000 : 3000) / planes + random_.between(0, 999);
    const std::int64_t radius = random_.between(0, random_.pick({3, kUnderShim ? 6 : 128}));
    const std::int64_t other = random_.pick({0, 3});
    BoxMeanProblem drawn = random_.one_in(2) ? problem(length, 1, planes, {radius, other})
                                             : problem(1, length, planes, {other, radius});
    drawn.batch = i % 2 == 0 ? 1 : 11;
    EXPECT_TRUE(check("auto", drawn, random_.placements()));
  }
}

TEST_P(Tuned, SweepsOfManyBlocks) {
  const int count = count_of(300);
  EXPECT_GT(check_sweeps(count, 140), count * 3 / 4);
}

TEST_P(Tuned, BandsOfManyBlocks) {
  const int count = count_of(200);
  EXPECT_EQ(check_bands(count, 6000), count);
}

TEST_P(Tuned, BandsWiderThanABlock) {
  for (int planes = 1; planes <= kMaxChannels && !HasFailure(); ++planes) {
    const std::int64_t width = 70'000 / planes + random_.between(0, 31);
    const Radius radius{random_.between(8, 1024), 8};
    EXPECT_TRUE(check("bands", problem(width, 10, planes, radius), random_.placements()));
  }
}

#ifdef STENCILS_SHIM
TEST_P(Tuned, BandsWithLittleSharedMemory) {
  const OtherDevice device(shim::Device{
      .multiprocessors = 2, .shared_bytes = 40 << 10, .threads_per_multiprocessor = 1024});
  EXPECT_GT(check_bands(8, 30'000), 5);
}

TEST_P(Tuned, SweepsWithTheSharedMemoryOfTuring) {
  const OtherDevice device(
      shim::Device{.shared_bytes = 64 << 10, .threads_per_multiprocessor = 1024});
  EXPECT_GT(check_sweeps(20, 100), 10);
}
#endif

TEST_P(Tuned, LongWindowsInEachDirection) {
  for (const std::int64_t radius : {15, 16, 17, 100, 193, 400, 1024, 2100}) {
    for (const char* name : {"auto", "registers"}) {
      const std::int64_t length = radius + random_.between(1, 2 * radius);
      const std::int64_t across = random_.between(1, 40);
      const std::int64_t other = random_.between(0, across - 1);
      EXPECT_TRUE(
          check(name, problem(length, across, channels(), {radius, other}), random_.placements()));
      EXPECT_TRUE(
          check(name, problem(across, length, channels(), {other, radius}), random_.placements()));
    }
  }
}

TEST_P(Tuned, WindowsFarLargerThanTheImage) {
  for (int i = 0; i < 60 && !HasFailure(); ++i) {
    const auto radius = [&] { return random_.between(0, random_.pick({8, 300, 5'000'000})); };
    const std::int64_t width = random_.length(i % 8 == 0 ? 400 : 40);
    const std::int64_t height = random_.length(i % 8 == 1 ? 400 : 40);
    EXPECT_TRUE(check("auto", problem(width, height, channels(), {radius(), radius()}),
                      random_.placements()));
  }
  BoxMeanProblem whole = problem(37, 21, 1, INT64_MAX);
  whole.options.border = Border::valid;
  EXPECT_TRUE(check("auto", whole, {}));
}

// On a constant image the roundings of a long sum all lean the same way.
TEST(TunedFloats, StayWithinTheirBoundOnConstantImages) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const std::pair<const char*, Radius> cases[] = {
      {"sweep", Radius{257}}, {"sweep", {268, 512}}, {"auto", Radius{1024}},
      {"bands", {1024, 16}},  {"bands", {16, 1024}}, {"bands", Radius{kUnderShim ? 256 : 1024}}};
  for (const auto& [name, radius] : cases) {
    const auto& variant = find_variant<variants::BoxMeanCall>(name);
    const bool is_bands = name == std::string("bands");
    const BoxMeanProblem problem{ElementType::f32,
                                 is_bands ? radius.x + 9 : 270,
                                 is_bands ? radius.y + 9 : 513,
                                 1,
                                 {radius, Border::replicate}};
    for (const float value : {0.1F, 1.0F / 3, 0.7F, 0.9999F}) {
      const std::vector<float> input(problem.elements(), value);
      const auto output = run_box_mean(variant, problem, input).value_or(std::vector<float>{});
      ASSERT_EQ(output.size(), input.size());
      const auto [lowest, highest] = std::ranges::minmax(output);
      EXPECT_NEAR(lowest, value, 1e-5 * value) << describe(problem);
      EXPECT_NEAR(highest, value, 1e-5 * value) << describe(problem);
    }
  }
}

TEST(Tiles, GoDownFirstOnLongRows) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("tiles");
  RandomProblems random(11);
  for (const std::int64_t width : {32'768, 33'001}) {
    const BoxMeanProblem problem{ElementType::f32, width, 19, 1, {{2, 3}, random.border()}, 2};
    EXPECT_TRUE(check_on_random_pixels(variant, problem, {}, random.engine));
  }
  if (kUnderShim) return;
  const BoxMeanProblem in_two_launches{ElementType::u8, 5'000'000, 3, 3, {2, Border::wrap}};
  EXPECT_TRUE(check_on_random_pixels(variant, in_two_launches, {}, random.engine));
}

TEST(Tiles, HoldTheLargestSumsOfBytes) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("tiles");
  for (const int channels : {1, 3}) {
    const BoxMeanProblem problem{ElementType::u8, 48, 72, channels, {{15, 31}}};
    const std::vector<std::uint8_t> input(problem.elements(), 255);
    EXPECT_EQ(run_box_mean(variant, problem, input), input);
  }
  EXPECT_TRUE(variant.refuses({ElementType::u8, 48, 72, 1, {{4, 32}}}));
}

TEST(Bands, MirrorAPixelThatTwoStripsShare) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const auto& variant = find_variant<variants::BoxMeanCall>("bands");
  std::mt19937 random(3);
  // The rows have one or two elements more than a whole number of pieces.
  for (const ElementType type : {ElementType::u8, ElementType::u16}) {
    for (const std::int64_t width : {171, 342}) {
      EXPECT_TRUE(
          check_on_random_pixels(variant, {type, width, 20, 3, {16, Border::mirror}}, {}, random));
    }
  }
}

// The columns just beyond the window's reach get darker, while a run's change is at its largest.
TEST(TunedWords, WrapInTheTallestWindow) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const BoxMeanProblem problem{ElementType::u16, 48, 4400, 1, {{17, 2047}, Border::wrap}};
  std::vector<std::uint16_t> input(problem.elements(), 65535);
  for (std::int64_t y = problem.height / 2; y < problem.height; ++y) {
    std::fill_n(&input[(y + 1) * problem.width - problem.options.radius.x - 8], 8, 0);
  }
  for (const char* name : {"sweep", "bands"}) {
    const auto& variant = find_variant<variants::BoxMeanCall>(name);
    const auto output =
        run_box_mean(variant, problem, input).value_or(std::vector<std::uint16_t>{});
    ASSERT_EQ(output.size(), input.size()) << name;
    EXPECT_TRUE(matches_reference(variant, problem, input, output)) << name;
  }
}

/// Returns how many of the problems would rather have had some.
template <class T>
int expect_to_need_no_scratch(int largest_radius) {
  int that_want_scratch = 0;
  for (int channels = 1; channels <= kMaxChannels; ++channels) {
    for (const int height : {10, 600}) {
      const BoxMeanOptions options{{largest_radius / channels, 9}};
      const int width = largest_radius / channels + 10;
      const std::vector<T> pixels(width * channels * height, T{7});
      Buffer<T> in(variants::Processor::gpu, pixels);
      Buffer<T> out(variants::Processor::gpu, std::vector<T>(pixels.size()));
      const auto input = dense_view<const T>(in.data(), width, height, channels);
      if (box_mean_scratch_bytes(input, options) > 0) ++that_want_scratch;
      box_mean(input, dense_view(out.data(), width, height, channels), options, {}, nullptr);
      const auto is_seven = [](T mean) { return std::fabs(mean - 7.0) <= 1e-4; };
      EXPECT_TRUE(std::ranges::all_of(out.values(), is_seven)) << channels;
    }
  }
  return that_want_scratch;
}

TEST(Scratch, IsOptionalUpToTheDocumentedRadii) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const int that_want_scratch = expect_to_need_no_scratch<std::uint8_t>(1024) +
                                expect_to_need_no_scratch<std::uint16_t>(819) +
                                expect_to_need_no_scratch<float>(268);
  EXPECT_GT(that_want_scratch, 0);
}

INSTANTIATE_TEST_SUITE_P(All, Tuned,
                         testing::Values(ElementType::u8, ElementType::u16, ElementType::f32,
                                         ElementType::f16, ElementType::bf16),
                         [](const testing::TestParamInfo<ElementType>& type) -> std::string {
                           return facts_of(type.param).name;
                         });

}  // namespace
}  // namespace stencils::test
