// Arrays of gigabytes, whose last elements lie beyond a 32-bit index or byte offset. Only their
// ends hold data, so that a case takes about a second.

#include <cstdlib>
#include <new>
#include <random>

#include "stencils/stencils.hpp"
#include "tests/kernels/box_mean_support.hpp"
#include "tests/kernels/reference_as_variant.hpp"

namespace stencils::test {
namespace {

using variants::BoxMeanCall;
using variants::Processor;
using variants::ProductCall;

/// Zeroed memory of a processor. Throws `std::bad_alloc`.
template <class T>
class HugeArray {
 public:
  HugeArray(Processor processor, std::size_t size) : size_(size) {
    void* memory = nullptr;
    if (processor == Processor::cpu) {
      memory_.reset(std::calloc(size + 1, sizeof(T)), std::free);
    } else if (cudaMalloc(&memory, (size + 1) * sizeof(T)) == cudaSuccess) {
      memory_.reset(memory, cudaFree);
      check(cudaMemset(memory, 0, size * sizeof(T)), "clear a huge array");
    }
    static_cast<void>(cudaGetLastError());
    if (!memory_) throw std::bad_alloc();
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }

  /// Fills the last `count` elements at random, and returns them.
  std::vector<T> randomise_end(std::size_t count, std::mt19937& random) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(random());
    check(cudaMemcpy(data() + size_ - count, values.data(), count * sizeof(T), cudaMemcpyDefault),
          "upload");
    return values;
  }

  [[nodiscard]] std::vector<T> end(std::size_t count) const {
    std::vector<T> values(count);
    check(cudaMemcpy(values.data(), data() + size_ - count, count * sizeof(T), cudaMemcpyDefault),
          "run a kernel and download its output");
    return values;
  }

 private:
  std::size_t size_;
  std::shared_ptr<void> memory_;
};

template <class Call>
class HugeTest : public VariantOrReferenceTest<Call> {
 protected:
  void SetUp() override {
    if (kUnderShim || !has_gpu()) GTEST_SKIP() << "arrays of gigabytes run only beside a GPU";
    VariantOrReferenceTest<Call>::SetUp();
  }

  void run(Call call) {
    const auto& variant = this->subject();
    const std::size_t bytes = variant.scratch_bytes ? variant.scratch_bytes(call.problem) : 0;
    const HugeArray<std::byte> scratch(variant.processor, bytes);
    call.scratch = {scratch.data(), bytes};
    call.block = variant.block.value_or(call.block);
    variant.prepare(call)(nullptr);
    check(cudaDeviceSynchronize(), "run a kernel");
  }

  std::mt19937 random_{1};
};

using HugeBoxMean = HugeTest<BoxMeanCall>;
using HugeProduct = HugeTest<ProductCall>;

TEST_P(HugeBoxMean, TheLastRowsAreRight) try {
  // The least square of more than 2^31 pixels.
  constexpr std::int64_t kSide = 46341;
  constexpr std::int64_t kRows = 8;
  BoxMeanProblem problem{ElementType::u8, kSide, kSide, 1, {1}};
  const auto refusal = [&] {
    return subject().refuses ? subject().refuses(problem) : std::nullopt;
  };
  if (refusal()) problem.options.border = Border::replicate;
  if (const auto reason = refusal()) GTEST_SKIP() << *reason;

  HugeArray<std::uint8_t> in(subject().processor, problem.elements());
  HugeArray<std::uint8_t> out(subject().processor, problem.elements());
  in.randomise_end((kRows - 2) * kSide, random_);
  out.randomise_end(kRows * kSide, random_);
  run({problem, in.data(), kSide, out.data(), kSide});

  // The first two of these rows are zeros, so they are an image with the same means.
  problem.height = kRows;
  EXPECT_TRUE(matches_reference(subject(), problem, in.end(kRows * kSide), out.end(kRows * kSide)));
} catch (const std::bad_alloc&) {
  GTEST_SKIP() << "not enough memory";
} catch (const variants::Unsupported& limit) {
  GTEST_SKIP() << limit.what();
}

TEST(HugeLine, TheLastPixelsAreRight) try {
  if (kUnderShim || !has_gpu()) GTEST_SKIP() << "arrays of gigabytes run only beside a GPU";
  // The longest that the tiles take.
  constexpr std::int64_t kLength = (std::int64_t{1} << 30) - 1;
  constexpr std::int64_t kChecked = 5000;
  const auto& variant = find_variant<BoxMeanCall>("tiles");
  std::mt19937 random(1);
  HugeArray<std::uint8_t> in(Processor::gpu, kLength);
  const HugeArray<std::uint8_t> out(Processor::gpu, kLength);
  in.randomise_end(kChecked - 20, random);
  for (const Border border : {Border::valid, Border::replicate, Border::reflect, Border::mirror}) {
    BoxMeanProblem problem{ElementType::u8, kLength, 1, 1, {{8, 0}, border}};
    variant.prepare({problem, in.data(), kLength, out.data(), kLength})(nullptr);
    // The first of these pixels are zeros, so they are a line with the same means.
    problem.width = kChecked;
    EXPECT_TRUE(matches_reference(variant, problem, in.end(kChecked), out.end(kChecked)));
  }
} catch (const std::bad_alloc&) {
  GTEST_SKIP() << "not enough memory";
}

TEST_P(HugeProduct, TheLastElementsAreRight) try {
  constexpr std::int64_t kLength = (std::int64_t{1} << 30) + 1;
  constexpr std::size_t kChecked = 100'000;
  HugeArray<std::int32_t> a(subject().processor, kLength);
  HugeArray<std::int32_t> b(subject().processor, kLength);
  HugeArray<std::int32_t> out(subject().processor, kLength);
  const auto last_of_a = a.randomise_end(kChecked, random_);
  const auto last_of_b = b.randomise_end(kChecked, random_);
  run({{ElementType::i32, {kLength}, 2}, {a.data(), b.data()}, out.data()});

  std::vector<std::int32_t> expected(kChecked);
  reference::product(last_of_a, last_of_b, {}, expected);
  EXPECT_EQ(out.end(kChecked), expected);
} catch (const std::bad_alloc&) {
  GTEST_SKIP() << "not enough memory";
}

/// Each step adds to a cell the one before it along the last axis.
class HugeStencil : public testing::TestWithParam<std::vector<std::int64_t>> {};

TEST_P(HugeStencil, TheLastCellsAreRight) try {
  if (kUnderShim || !has_gpu()) GTEST_SKIP() << "arrays of gigabytes run only beside a GPU";
  const auto [width, height, depth] = padded_shape(GetParam());
  const std::int64_t cells = width * height * depth;
  const std::int64_t stride = cells / GetParam().back();
  Weights weights{std::vector<std::int64_t>(GetParam().size(), 1), {1, 1}};
  weights.shape.back() = 2;
  HugeArray<float> in(Processor::gpu, cells);
  const HugeArray<float> out(Processor::gpu, cells);
  std::mt19937 random(1);
  in.randomise_end(3 * stride, random);
  std::vector<float> expected = in.end(4 * stride);
  for (int steps = 1; steps <= 4; ++steps) {
    for (std::int64_t i = 4 * stride - 1; i >= stride; --i) expected[i] += expected[i - stride];
    if (steps != 1 && steps != 4) continue;
    Stencil(weights, Border::zero)
        .apply(dense_grid(in.data(), width, height, depth),
               dense_grid(out.data(), width, height, depth), steps);
    EXPECT_TRUE(out.end(4 * stride) == expected) << steps << " steps";
  }
  release_scratch_memory();
} catch (const std::bad_alloc&) {
  GTEST_SKIP() << "not enough memory";
}

INSTANTIATE_TEST_SUITE_P(Huge, HugeStencil,
                         testing::Values(std::vector<std::int64_t>{(1LL << 31) + 4099},
                                         std::vector<std::int64_t>{46344, 46344},
                                         std::vector<std::int64_t>{1292, 1292, 1292}));

// The box mean's reference would need 17 GB for this; tests/reference checks its offsets.
INSTANTIATE_TEST_SUITE_P(Huge, HugeBoxMean, testing::ValuesIn(variant_names<BoxMeanCall>()),
                         name_of_parameter);
INSTANTIATE_TEST_SUITE_P(Huge, HugeProduct, testing::ValuesIn(HugeProduct::names()),
                         name_of_parameter);

}  // namespace
}  // namespace stencils::test
