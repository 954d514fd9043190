#include "reference/product.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace stencils::reference {
namespace {

using Integers = std::vector<std::int32_t>;
using Floats = std::vector<float>;

template <class Array>
Array product_of(const Array& a, const Array& b, const Array& c = {}) {
  Array out(a.size());
  product(a, b, c, out);
  return out;
}

TEST(Product, IntegersWrap) {
  constexpr std::int32_t kLeast = std::numeric_limits<std::int32_t>::min();
  constexpr std::int32_t kMost = std::numeric_limits<std::int32_t>::max();
  EXPECT_EQ(product_of<Integers>({-3, 65536, kLeast, kMost}, {7, 65537, -1, kMost}),
            (Integers{-21, 65536, kLeast, 1}));
  EXPECT_EQ(product_of<Integers>({2, kMost}, {3, kMost}, {-5, kMost}), (Integers{-30, kMost}));
}

TEST(Product, FloatsGoFromLeftToRight) {
  const Floats large = {0x1p100F};
  const Floats small = {0x1p-100F};
  EXPECT_EQ(product_of(large, large, small), Floats{std::numeric_limits<float>::infinity()});
  EXPECT_EQ(product_of(small, large, large), large);
}

TEST(Product, FloatsKeepSubnormalsAndTheSignOfZero) {
  const auto out = product_of<Floats>({0x1p-100F, -0.0F}, {0x1p-40F, 5});
  EXPECT_EQ(out, (Floats{0x1p-140F, 0}));
  EXPECT_TRUE(std::signbit(out[1]));
}

}  // namespace
}  // namespace stencils::reference
