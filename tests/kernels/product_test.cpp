// Every product variant against the reference, over seeded random shapes and alignments.

#include <array>
#include <bit>
#include <cmath>
#include <deque>

#include "reference/product.hpp"
#include "stencils/product.hpp"
#include "tests/kernels/random_problems.hpp"
#include "variants/product_call.hpp"

namespace stencils::test {
namespace {

using variants::ProductCall;

constexpr int kOutput = 3;

/// Where the three operands and the output start in their allocations, in elements.
using Offsets = std::array<std::int64_t, 4>;

/// Any bits: subnormals, infinities and NaNs are among the floats.
template <class T>
std::vector<T> random_values(std::int64_t count, RandomProblems& random) {
  std::vector<T> values(count);
  for (T& value : values) value = std::bit_cast<T>(static_cast<std::uint32_t>(random.engine()));
  return values;
}

template <class T>
testing::AssertionResult same_values(const std::vector<T>& got, const std::vector<T>& expected) {
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (std::bit_cast<std::uint32_t>(got[i]) == std::bit_cast<std::uint32_t>(expected[i])) continue;
    if (std::isnan(got[i]) && std::isnan(expected[i])) continue;
    return testing::AssertionFailure() << "at " << i << ": " << got[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

class Product : public VariantTest<ProductCall> {
 protected:
  RandomProblems random_{1};

  [[nodiscard]] ProductCall call_for(const ProductProblem& problem) const {
    return {.problem = problem,
            .block = block_.value_or(variant().block.value_or(variants::BlockShape{}))};
  }

  /// Writes the product to the array `target`, and checks all four allocations afterwards.
  void check(const ProductProblem& problem, const Offsets& offsets = {}, int target = kOutput) {
    SCOPED_TRACE(testing::Message() << testing::PrintToString(problem.shape) << ", "
                                    << problem.operands << " operands, offsets "
                                    << testing::PrintToString(offsets) << ", into " << target);
    variants::with_factor_type(problem.type, [&]<class T>(T) {
      const std::int64_t length = problem.elements();
      std::array<std::vector<T>, 4> arrays;
      std::deque<Buffer<T>> buffers;
      for (int i = 0; i <= kOutput; ++i) {
        // A few elements after the output show a write beyond its end where no sanitizer does.
        arrays[i] = random_values<T>(offsets[i] + length + (i == target ? 4 : 0), random_);
        buffers.emplace_back(variant().processor, arrays[i]);
      }
      ProductCall call = call_for(problem);
      for (int i = 0; i < problem.operands; ++i) call.operands[i] = buffers[i].data() + offsets[i];
      call.out = buffers[target].data() + offsets[target];
      variant().prepare(call)(nullptr);

      const auto part = [&](int i) { return std::span(arrays[i]).subspan(offsets[i], length); };
      reference::product(part(0), part(1), problem.operands == 3 ? part(2) : std::span<T>(),
                         part(target));
      for (int i = 0; i <= kOutput; ++i) {
        EXPECT_TRUE(same_values(buffers[i].values(), arrays[i])) << "in array " << i;
      }
    });
  }

  ProductProblem random_problem() {
    ProductProblem problem{random_.pick({ElementType::i32, ElementType::f32}),
                           {},
                           static_cast<int>(random_.between(2, 3))};
    const std::int64_t dimensions = random_.between(1, 4);
    const std::int64_t longest = std::array{3000, 70, 17, 7}.at(dimensions - 1);
    for (int i = 0; i < dimensions; ++i) problem.shape.push_back(random_.between(1, longest));
    return variant().refuses && variant().refuses(problem) ? random_problem() : problem;
  }

  Offsets random_offsets() {
    Offsets offsets = {};
    if (random_.one_in(3)) {
      offsets.fill(random_.between(0, 33));
    } else {
      for (std::int64_t& offset : offsets) offset = random_.between(0, 7);
    }
    return offsets;
  }

  std::optional<variants::BlockShape> block_;
};

TEST_P(Product, RandomShapesAndAlignments) {
  for (int i = 0; i < 100 && !HasFailure(); ++i) {
    const ProductProblem problem = random_problem();
    check(problem, random_offsets());
  }
}

TEST_P(Product, EveryShortLengthAtEveryOffset) {
  for (std::int64_t length = 0; length <= 37 && !HasFailure(); ++length) {
    for (std::int64_t offset = 0; offset < 4; ++offset) {
      check({ElementType::i32, {length}, 3}, {offset, 0, 1, offset});
    }
  }
}

TEST_P(Product, TheOutputMayBeAnOperand) {
  for (int i = 0; i < 30 && !HasFailure(); ++i) {
    const ProductProblem problem = random_problem();
    check(problem, random_offsets(), i % problem.operands);
  }
  if (!kUnderShim) check({ElementType::i32, {3'000'001}, 3}, {1, 2, 3, 0}, 1);
}

TEST_P(Product, MoreElementsThanAGridHasThreadsOrBlocks) {
  if (kUnderShim && variant().block) block_ = {1, 1, 1};
  const std::int64_t side = kUnderShim ? 70'001 : 5'000'003;
  check({ElementType::i32, {1, side}, 2});
  check({ElementType::f32, {1, 1, side}, 3});
}

TEST_P(Product, AnyBlockShape) {
  if (!variant().block) GTEST_SKIP() << "it takes no block shape";
  for (const variants::BlockShape block :
       {variants::BlockShape{1, 1, 1}, {7, 3, 2}, {1024, 1, 1}, {1, 16, 64}}) {
    block_ = block;
    for (int i = 0; i < 4; ++i) check(random_problem());
  }
}

TEST_P(Product, PartialOverlapAndNullAreRefused) {
  const auto values = random_values<std::int32_t>(64, random_);
  Buffer<std::int32_t> memory(variant().processor, values);
  std::int32_t* const at = memory.data();
  const auto expect_refusal = [&](const void* a, const void* c, void* out, const char* cause) {
    ProductCall call = call_for({ElementType::i32, {16}, 3});
    call.operands = {a, at, c};
    call.out = out;
    try {
      variant().prepare(call)(nullptr);
      ADD_FAILURE() << "it ran despite: " << cause;
    } catch (const InvalidArgument& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  };
  expect_refusal(at + 17, at, at + 32, "operand a overlap");
  expect_refusal(at, at + 47, at + 32, "operand c overlap");
  expect_refusal(at, nullptr, at + 32, "operand c is a null pointer");
  expect_refusal(at, at, nullptr, "the output is a null pointer");
  EXPECT_EQ(memory.values(), values);
}

INSTANTIATE_TEST_SUITE_P(All, Product, testing::ValuesIn(variant_names<ProductCall>()),
                         name_of_parameter);

// A refusal comes before any use of a device, so these need none.
TEST(ProductLibrary, RefusesLengthsThatDiffer) {
  const std::vector<float> three(3, 2);
  const std::vector<float> four(4, 2);
  std::vector<float> out(4, 1);
  EXPECT_THROW(product(four, three, out), InvalidArgument);
  EXPECT_THROW(product(four, four, std::span<const float>(), out), InvalidArgument);
  EXPECT_THROW(cpu::product(three, four, out), InvalidArgument);
  EXPECT_EQ(out, std::vector<float>(4, 1));
}

TEST(ProductLibrary, EmptyArraysNeedNoPointers) {
  EXPECT_NO_THROW(product({}, {}, std::span<float>()));
  EXPECT_NO_THROW(cpu::product({}, {}, {}, std::span<std::int32_t>()));
}

}  // namespace
}  // namespace stencils::test
