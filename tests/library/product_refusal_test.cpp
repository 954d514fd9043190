#include <gtest/gtest.h>

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "stencils/stencils.hpp"
#include "tests/messages.hpp"

namespace stencils {
namespace {

/// A sound call on host memory, which each test spoils in one way.
template <class T>
class ProductCall : public testing::Test {
 protected:
  void SetUp() override { std::iota(memory.begin(), memory.end(), T{2}); }

  void expect_with_three(const std::string& outcome) {
    const std::vector<T> before = memory;
    EXPECT_EQ(refusal_of([&] { product(a, b, c, out); }), outcome);
    EXPECT_EQ(refusal_of([&] { cpu::product(a, b, c, out); }), outcome);
    EXPECT_EQ(memory, before);
  }

  void expect_each_form(const std::string& outcome) {
    const std::vector<T> before = memory;
    EXPECT_EQ(refusal_of([&] { product(a, b, out); }), outcome);
    EXPECT_EQ(refusal_of([&] { cpu::product(a, b, out); }), outcome);
    EXPECT_EQ(memory, before);
    expect_with_three(outcome);
  }

  std::vector<T> memory = std::vector<T>(32);
  std::span<T> a{memory.data(), 4};
  std::span<T> b{memory.data() + 8, 4};
  std::span<T> c{memory.data() + 16, 4};
  std::span<T> out{memory.data() + 24, 4};
};

using Elements = testing::Types<std::int32_t, float>;
TYPED_TEST_SUITE(ProductCall, Elements);

TYPED_TEST(ProductCall, RefusesANullPointer) {
  const std::span null(static_cast<TypeParam*>(nullptr), 4);
  this->c = null;
  this->expect_with_three("product: operand c is a null pointer");
  this->a = null;
  this->expect_each_form("product: operand a is a null pointer");
  this->out = null;
  this->expect_each_form("product: the output is a null pointer");
}

TYPED_TEST(ProductCall, RefusesAMisalignedPointer) {
  this->b = {reinterpret_cast<TypeParam*>(reinterpret_cast<char*>(this->b.data()) + 1), 4};
  this->expect_each_form("product: operand b is not aligned to its elements of 4 bytes");
}

TYPED_TEST(ProductCall, RefusesLengthsThatDiffer) {
  this->c = {};
  this->expect_with_three("product: the lengths differ: operand c has 0 elements, the output 4");
  this->b = this->b.first(3);
  this->expect_each_form("product: the lengths differ: operand b has 3 elements, the output 4");
}

TYPED_TEST(ProductCall, RefusesAnImpossibleLength) {
  this->out = {this->out.data(), std::size_t{1} << 40};
  this->expect_each_form("product: the output has 1099511627776 elements; the limit is 2^39");
}

TYPED_TEST(ProductCall, RefusesPartialOverlap) {
  for (const int offset : {-3, -1, 1, 3}) {
    this->out = {this->b.data() + offset, 4};
    this->expect_each_form(
        "product: the output and operand b overlap in part; they must be one array or apart");
  }
}

TYPED_TEST(ProductCall, DoesNothingWithEmptyArrays) {
  this->a = this->b = this->c = this->out = {};
  this->expect_each_form("accepted");
}

}  // namespace
}  // namespace stencils
