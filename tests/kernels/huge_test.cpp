// Arrays of gigabytes, whose last elements lie beyond a 32-bit index or byte offset. Only their
// ends hold data, so that a case takes about a second.

#include <cstdlib>
#include <new>
#include <random>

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

// The box mean's reference would need 17 GB for this; tests/reference checks its offsets.
INSTANTIATE_TEST_SUITE_P(Huge, HugeBoxMean, testing::ValuesIn(variant_names<BoxMeanCall>()),
                         name_of_parameter);
INSTANTIATE_TEST_SUITE_P(Huge, HugeProduct, testing::ValuesIn(HugeProduct::names()),
                         name_of_parameter);

}  // namespace
}  // namespace stencils::test
