// The peers' declared limits lie exactly where docs/peers.md found them to go wrong.

#include "tests/kernels/box_mean_support.hpp"

namespace stencils::test {
namespace {

class PeerLimits : public testing::Test {
 protected:
  void SetUp() override {
    if (kUnderShim) GTEST_SKIP() << "the peers are not built under the shim";
  }

  static bool takes(const char* name, const BoxMeanProblem& problem) {
    return !find_variant<variants::BoxMeanCall>(name).refuses(problem);
  }
};

TEST_F(PeerLimits, NppStopsBeforeItsSumsOrItsGridOverflow) {
  for (const char* name : {"npp", "npp_advanced"}) {
    EXPECT_TRUE(takes(name, {ElementType::u8, 4, 4, 1, {1450, Border::replicate}}));
    EXPECT_FALSE(takes(name, {ElementType::u8, 4, 4, 1, {1451, Border::replicate}}));
    EXPECT_TRUE(takes(name, {ElementType::u16, 4, 4, 1, {90, Border::replicate}}));
    EXPECT_FALSE(takes(name, {ElementType::u16, 4, 4, 1, {91, Border::replicate}}));
    EXPECT_TRUE(takes(name, {ElementType::f32, 1, 524280, 1, {1, Border::replicate}}));
    EXPECT_FALSE(takes(name, {ElementType::f32, 1, 524281, 1, {1, Border::replicate}}));
  }
}

TEST_F(PeerLimits, CudnnStopsBeforeItsThreadIndexOverflows) {
  EXPECT_TRUE(takes("cudnn", {ElementType::f32, 8066, 8066, 1, {16}}));
  EXPECT_FALSE(takes("cudnn", {ElementType::f32, 8067, 8067, 1, {16}}));
  EXPECT_TRUE(takes("cudnn", {ElementType::f32, 5747, 5747, 1, {32}}));
  EXPECT_FALSE(takes("cudnn", {ElementType::f32, 5748, 5748, 1, {32}}));
  EXPECT_TRUE(takes("cudnn", {ElementType::f32, 8192, 8192, 1, {{15, 64}}}));
}

}  // namespace
}  // namespace stencils::test
