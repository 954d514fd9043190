// The tuned kernels' divisions and plans, over ranges that no set of images would cover.
// Only the shim can call device functions directly.
#ifdef STENCILS_SHIM

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "library/box_mean/choice.hpp"
#include "library/box_mean/mean.cuh"
#include "library/box_mean/panels/conflicts.hpp"
#include "library/box_mean/rings/division.cuh"
#include "library/box_mean/sweep/plan.hpp"
#include "stencils/box_mean.hpp"
#include "tests/kernels/support.hpp"

namespace stencils::test {
namespace {

constexpr DeviceLimits kHopper{132, 2048, 228 << 10, 227 << 10};

/// A division that grows with its sum is right if it is right on both sides of every step.
template <class T, class Divide>
testing::AssertionResult is_exact(std::uint64_t count, Rounding rounding, Divide divide,
                                  std::uint64_t first_mean = 1) {
  constexpr std::uint64_t kLargest = std::numeric_limits<T>::max();
  const std::uint64_t half = rounding == Rounding::nearest ? count / 2 : 0;
  for (std::uint64_t mean = first_mean; mean <= kLargest; ++mean) {
    const std::uint64_t step = mean * count - half;
    if (divide(step - 1) != mean - 1 || divide(step) != mean) {
      return testing::AssertionFailure() << "count " << count << ", sum " << step;
    }
  }
  if (divide(0) == 0 && divide(kLargest * count) == kLargest) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "count " << count << ", at an end of the range";
}

template <class T>
void expect_divider_exact(std::uint32_t count) {
  for (const Rounding rounding : {Rounding::truncate, Rounding::nearest}) {
    const Divider divider(count, rounding);
    ASSERT_TRUE(is_exact<T>(count, rounding, [&](std::uint64_t sum) {
      return divider.scale(static_cast<int>(sum + divider.bias()) + 7, -7) >> divider.shift();
    }));
  }
}

TEST(Division, TheDividerIsExactForBytes) {
  std::uint32_t count = 2;
  for (; fits_narrow_sum<std::uint8_t>(count); count += 1 + count / 1000) {
    expect_divider_exact<std::uint8_t>(count);
  }
  for (std::uint32_t side = 3; side <= 2049; side += 2) {
    ASSERT_TRUE(fits_narrow_sum<std::uint8_t>(std::int64_t{side} * side));
    expect_divider_exact<std::uint8_t>(side * side);
  }
}

TEST(Division, TheDividerIsExactForHalfWords) {
  for (const std::uint32_t count : {2, 3, 9, 255, 256, 257, 4097, 127 * 127, 16383}) {
    ASSERT_TRUE(fits_narrow_sum<std::uint16_t>(count));
    expect_divider_exact<std::uint16_t>(count);
  }
}

/// For each window that an edge can leave of the `full` one. The error grows with the mean.
template <class Kind>
void expect_rings_exact(const Kind& kind, int weight, int full_width, int full_height,
                        Rounding rounding) {
  for (int width = full_width / 2 + 1; width <= full_width; ++width) {
    for (int height = full_height / 2 + 1; height <= full_height; ++height) {
      const Word ratio = height == full_height ? +Kind::kSame : Kind::ratio(full_height, height);
      const Word factor = Kind::scaled(kind.factor(width * full_height), ratio);
      const auto divide = [&](std::uint64_t sum) {
        return kind.divide(sum * weight + 7, -7, factor) >> 8 * Kind::kByte & 0xff;
      };
      ASSERT_TRUE(is_exact<std::uint8_t>(std::uint64_t{1} * width * height, rounding, divide, 253));
    }
  }
}

TEST(Division, OfTheRingsIsExactAtTheLimitsOfEachKind) {
  for (const Rounding rounding : {Rounding::truncate, Rounding::nearest}) {
    for (int height = 1; height <= 257; height += 2) {
      const int widest_in_floats = std::min((rings::kMostPixelsInFloats / height - 1) | 1, 257);
      for (int width = widest_in_floats; width > 0; width = width / 4 * 2 - 1)
        expect_rings_exact(rings::FloatDivision(rounding), 1, width, height, rounding);
      for (const int width : {widest_in_floats + 2, 257}) {
        if (width > 257 || width * height <= rings::kMostPixelsInFloats) continue;
        const rings::IntegerDivision integers(width * height, rounding);
        expect_rings_exact(integers, integers.weight(), width, height, rounding);
      }
    }
  }
}

TEST(Division, TheEstimateIsExactUpToTheLargestWindow) {
  for (std::uint64_t count = 1; count <= kMaxWindowPixels; count = 3 * count + 1) {
    for (const Rounding rounding : {Rounding::truncate, Rounding::nearest}) {
      EXPECT_TRUE(is_exact<std::uint16_t>(
          count, rounding, [&](std::uint64_t sum) { return integer_mean(sum, count, rounding); }));
    }
  }
}

TEST(Division, TheEstimateIsExactFromABaseAndAChange) {
  for (std::uint32_t count = 2; count <= 32769U * 4097; count = 5 * count / 2 + 1) {
    const std::int64_t largest = std::int64_t{65535} * count;
    for (const Rounding rounding : {Rounding::truncate, Rounding::nearest}) {
      for (const std::int64_t step : {INT32_MIN, -12345677, INT32_MAX}) {
        EXPECT_TRUE(is_exact<std::uint16_t>(count, rounding, [&](std::int64_t sum) {
          const std::int64_t base = std::clamp<std::int64_t>(sum - step, 0, largest);
          return integer_mean(base, static_cast<std::int32_t>(sum - base), count, rounding);
        }));
      }
    }
  }
}

TEST(SweepPlan, CoversTheImageWithinEachDevice) {
  const DeviceLimits turing{40, 1024, 64 << 10, 64 << 10};
  const DeviceLimits ada{128, 1536, 100 << 10, 99 << 10};
  for (const DeviceLimits& device : {turing, ada, kHopper}) {
    for (const auto& geometry : {sweep::kGeometry<std::uint8_t>, sweep::kGeometry<float>}) {
      for (int radius = 0; radius <= 128; ++radius) {
        const Axis axis = make_axis(5000 + 37 * radius, radius, Border::valid);
        const sweep::Plan plan =
            sweep::make_plan({geometry, 1, axis, axis}, device).value_or(sweep::Plan{});
        EXPECT_GE((plan.strips + plan.late_strips) * plan.strip_elements, axis.size);
        EXPECT_GE(plan.bands * plan.band_rows, axis.size);
        EXPECT_LE(plan.threads, geometry.threads);
        EXPECT_LE(4 * plan.shared.end, device.shared_per_block);
      }
    }
  }
}

TEST(SweepPlan, KeepsTheRowsOfFloatsWhileTheyFit) {
  const auto plan_at = [&](int radius) {
    const Axis axis = make_axis(8192, radius, Border::valid);
    return sweep::make_plan({sweep::kGeometry<float>, 1, axis, axis}, kHopper)
        .value_or(sweep::Plan{});
  };
  EXPECT_TRUE(plan_at(16).keeps_rows());
  EXPECT_TRUE(plan_at(64).keeps_rows());
  EXPECT_TRUE(plan_at(96).keeps_rows());
  EXPECT_EQ(plan_at(128).route, sweep::Route::bare_ring);
  EXPECT_FALSE(plan_at(200).keeps_rows());
}

TEST(RingsPlan, CoversTheImageWithinEachDevice) {
  const DeviceLimits turing{40, 1024, 64 << 10, 64 << 10};
  const DeviceLimits ada{128, 1536, 100 << 10, 99 << 10};
  for (const DeviceLimits& device : {turing, ada, kHopper}) {
    for (int radius = 0; radius <= 64; ++radius) {
      const Axis axis = make_axis(5008 + 37 * radius, radius, Border::valid);
      const rings::Plan plan =
          rings::make_plan({1, axis, axis, 1, axis.size % 16 == 0}, device).value_or(rings::Plan{});
      EXPECT_GE(plan.strips * plan.strip_elements, axis.size + plan.layout.lead) << radius;
      for (const rings::Bands& bands : {plan.outer, plan.inner}) {
        EXPECT_GE(bands.count * bands.rows, axis.size);
        EXPECT_LT((bands.count - 1) * bands.rows, axis.size);
      }
      EXPECT_LE(plan.layout.bytes, device.shared_per_block);
    }
  }
}

TEST(Limits, CountSharedMemoryInWholeUnits) {
  EXPECT_EQ(kHopper.resident_blocks(96, 45'568, 1024), 5);
  EXPECT_EQ(kHopper.resident_blocks(96, 45'569, 1024), 4);
}

TEST(BankConflicts, ComeFromGroupsThatOverlap) {
  const auto apart = [](int bytes) { return [bytes](int group) { return group * bytes; }; };
  EXPECT_EQ(panels::conflicts_of(8, 16, 4, apart(192)), 0);
  EXPECT_EQ(panels::conflicts_of(8, 16, 4, apart(160)), 1);
  EXPECT_EQ(panels::conflicts_of(8, 8, 2, apart(256)), 2);
}

// Each of these images starts only 17 bytes further round the banks than the one before.
TEST(BankConflicts, GoWithTheOrderOfTheWalks) {
  const Axis axis = make_axis(41, 4, Border::valid);
  const panels::Shape shape{1, false, 1, axis, axis, 1000, 41, 41, true, false};
  const auto plan = panels::make_plan(shape, {true, 160, 48}, kHopper);
  ASSERT_TRUE(plan);
  EXPECT_EQ(panels::conflicts_of_reads(shape, *plan), 0);
  panels::Plan in_turn = *plan;
  in_turn.walk_step = 1;
  EXPECT_GT(panels::conflicts_of_reads(shape, in_turn), 1);
}

TEST(PanelPlans, FollowTheShapeAndTheDevice) {
  const Axis axis = make_axis(41, 4, Border::valid);
  panels::Shape shape{1, false, 1, axis, axis, 100'000, 41, 41, true, false};
  const auto planned = [&](int multiprocessors) {
    DeviceLimits device = kHopper;
    device.multiprocessors = multiprocessors;
    return panels::make_plan(shape, device).value_or(panels::Plan{});
  };
  EXPECT_GE(planned(132).blocks, 132);
  EXPECT_LT(planned(1).blocks, 132);
  EXPECT_EQ(planned(1).cut.rows, 41);
  shape.y = make_axis(9, 4, Border::valid);
  EXPECT_EQ(planned(1).cut.rows, 9);
}

/// On a device like an H100.
template <class T>
Kernel kernel_for(std::int64_t width, std::int64_t height, Radius radius, std::int64_t images = 1,
                  int channels = 1) {
  const OtherDevice device(132);
  const ImageBatch<T> batch = dense_batch(dense_view<T>(nullptr, width, height, channels), images);
  return choose(make_job<T>(batch, batch, {radius})).kernel;
}

TEST(Choice, FollowsTheWindowAndTheShape) {
  EXPECT_EQ(kernel_for<float>(8192, 8192, 2), Kernel::strips);
  EXPECT_EQ(kernel_for<float>(8192, 8192, 128), Kernel::sweep);
  EXPECT_EQ(kernel_for<float>(8192, 8192, 512), Kernel::bands);
  EXPECT_EQ(kernel_for<float>(17408, 24, {333, 5}), Kernel::sweep);
  EXPECT_EQ(kernel_for<float>(64, 64, 1), Kernel::strips);
  EXPECT_EQ(kernel_for<float>(28, 28, 2, 60'000), Kernel::tiles);
  EXPECT_EQ(kernel_for<float>(160, 160, 2, 600, 4), Kernel::tiles);
  EXPECT_EQ(kernel_for<std::uint16_t>(64, 64, 2, 32'000), Kernel::tiles);
  EXPECT_EQ(kernel_for<std::uint16_t>(1000, 134'000, 2), Kernel::strips);
  EXPECT_EQ(kernel_for<std::uint8_t>(16384, 16384, 8), Kernel::strips);
  EXPECT_EQ(kernel_for<std::uint16_t>(10001, 13421, {1, 4}), Kernel::strips);
  EXPECT_EQ(kernel_for<Half>(10001, 13421, {0, 3}), Kernel::strips);
  EXPECT_EQ(kernel_for<BFloat16>(8192, 8192, 8), Kernel::strips);
  EXPECT_EQ(kernel_for<std::uint8_t>(16384, 16384, 24), Kernel::rings);
  EXPECT_EQ(kernel_for<std::uint8_t>(28, 28, 2, 60'000), Kernel::stacks);
  EXPECT_EQ(kernel_for<Half>(99, 99, 2, 10'000), Kernel::panels);
  EXPECT_EQ(kernel_for<std::uint8_t>(37, 37, 4, 100'000), Kernel::panels);
  EXPECT_EQ(kernel_for<std::uint16_t>(500'000, 9, 8), Kernel::panels);
  EXPECT_EQ(kernel_for<std::uint8_t>(1 << 27, 1, {4, 0}), Kernel::tiles);
  EXPECT_EQ(kernel_for<std::uint8_t>((1 << 30) - 1, 1, {4, 0}), Kernel::tiles);
  EXPECT_EQ(kernel_for<std::uint8_t>(1, 1 << 28, {0, 4}), Kernel::tiles);
}

// Each job differs from the one before in one thing.
TEST(Choice, IsKeptForNoOtherJobOrDevice) {
  const OtherDevice device(132);
  alignas(16) std::uint8_t pixels[2] = {};
  const auto image = dense_view(pixels, 8192, 8192);
  Job<std::uint8_t> job = make_job<std::uint8_t>({image}, {image}, {24});
  const auto plan = [&] { return choose(job).rings; };
  EXPECT_TRUE(plan().is_aligned);
  job.in.data = pixels + 1;
  EXPECT_FALSE(plan().is_aligned);
  job.in.data = pixels;
  EXPECT_TRUE(plan().is_aligned);
  job.out.pitch += 1;
  EXPECT_FALSE(plan().is_aligned);
  job.y = make_axis(8192, 32, Border::valid);
  EXPECT_EQ(plan().warm_up_steps, 8);
  EXPECT_GT(plan().blocks(), 100);
  shim::device.multiprocessors = 20;
  EXPECT_LE(plan().blocks(), 60);
}

TEST(Choice, CountsEveryLaunchOfALargeBatch) {
  EXPECT_NE(kernel_for<BFloat16>(12, 12, 1, 850'000), Kernel::sweep);
  EXPECT_NE(kernel_for<float>(14, 14, 7, 5'000'000), Kernel::sweep);
  EXPECT_NE(kernel_for<std::uint8_t>(32, 32, 2, 10'000'000), Kernel::rings);
}

TEST(Choice, OneChannelNeedsNoScratchUpToRadius256) {
  const auto needs_none = []<class T>(T, int radius) {
    const ImageBatch<T> image = {dense_view<T>(nullptr, 3000, 2000)};
    return choose_within(make_job<T>(image, image, {radius}), 0).has_value();
  };
  for (int radius = 0; radius <= 256; ++radius) {
    EXPECT_TRUE(needs_none(std::uint8_t{}, radius)) << radius;
    EXPECT_TRUE(needs_none(std::uint16_t{}, radius)) << radius;
    EXPECT_TRUE(needs_none(float{}, radius)) << radius;
  }
}

TEST(PlainCall, WorksOnADeviceWithNoMemoryPools) {
  const std::vector<float> in = {1, 5};
  std::vector<float> out(2);
  shim::device.has_pools = false;
  box_mean(dense_view(in.data(), 2, 1), dense_view(out.data(), 2, 1), {{100, 0}, Border::wrap});
  shim::device.has_pools = true;
  EXPECT_FLOAT_EQ(out[0], (101 + 5 * 100) / 201.0F);
}

}  // namespace
}  // namespace stencils::test

#endif
