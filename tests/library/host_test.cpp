#include <gtest/gtest.h>

#include <cstdint>
#include <future>
#include <vector>

#include "stencils/stencils.hpp"
#include "tests/library/blur_problem.hpp"

namespace stencils {
namespace {

TEST(Host, BlursOneHalfOfAnImageIntoTheOther) {
  // Their rows interleave, which is no overlap.
  std::vector<float> image = {1, 3, 0, 0, 5, 7, 0, 0};
  cpu::box_mean(ImageView<float>{image.data(), 2, 2, 4}, {image.data() + 2, 2, 2, 4},
                {.radius = {1, 0}});
  EXPECT_EQ(image, (std::vector<float>{1, 3, 2, 2, 5, 7, 6, 6}));
}

TEST(Host, MultipliesVectorsInPlace) {
  std::vector<std::int32_t> a = {2, -3, 65536};
  const std::vector<std::int32_t> b = {4, 5, 65537};
  cpu::product(a, b, a);
  EXPECT_EQ(a, (std::vector<std::int32_t>{8, -15, 65536}));
}

TEST(Host, TakesCallsFromSeveralThreads) {
  const auto blur_repeatedly = [](int thread) {
    BlurProblem problem(700 + thread, 400, {.radius = 1 + 9 * thread}, thread);
    for (int round = 0; round < 5; ++round) {
      BlurProblem::Pixels out(problem.input.size());
      cpu::box_mean(problem.view(problem.input.data()), problem.view(out.data()), problem.options);
      EXPECT_TRUE(out == problem.expected) << "thread " << thread;
    }
  };
  std::vector<std::future<void>> threads(4);
  for (int i = 0; auto& thread : threads) {
    thread = std::async(std::launch::async, blur_repeatedly, i++);
  }
  for (auto& thread : threads) thread.get();
}

}  // namespace
}  // namespace stencils
