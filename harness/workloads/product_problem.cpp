#include "harness/workloads/product_problem.hpp"

#include <numeric>

#include "harness/support/text.hpp"
#include "harness/workloads/registry.hpp"
#include "library/arithmetic.hpp"
#include "reference/product.hpp"
#include "variants/product_call.hpp"

namespace stencils::harness {
namespace {

using variants::ProductCall;

Description describe(const ProductProblem& spec) {
  const std::string shape = shape_text(spec.shape);
  Description description;
  description.label = shape + "/operands" + std::to_string(spec.operands);
  description.columns = {{"shape", shape}, {"operands", std::int64_t{spec.operands}}};
  description.extent = {spec.type, spec.shape.front(), spec.elements() / spec.shape.front()};
  description.inputs = spec.operands;
  description.shape = spec.shape;
  description.flags = "--operands " + std::to_string(spec.operands);
  description.patterns = {Pattern::noise, Pattern::small_integers, Pattern::ramp,
                          Pattern::special_values};
  return description;
}

ProductCall make_call(const ProductProblem& spec, const Buffers& buffers) {
  return {spec, buffers.inputs, buffers.output, buffers.scratch, buffers.block};
}

/// Shapes of as many dimensions as the problem, since a kernel's grid may be tied to that number.
TrialShapes shapes_of(std::size_t dimensions, BlockShape tile) {
  const auto shape = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
    Shape sides = {x, y, z, z == 1 ? 1 : 2};
    sides.resize(dimensions, 1);
    return sides;
  };
  const auto cube = [&](std::int64_t side) { return shape(side, side, side); };
  const std::int64_t x = tile.x;
  const std::int64_t y = tile.y;
  const std::int64_t z = tile.z;
  const std::int64_t unit = std::lcm(std::lcm(x, y), z);
  const std::int64_t longest_cube = dimensions == 2 ? 1024 : 64;

  TrialShapes shapes;
  shapes.showcases = {shape(67, 43, 5),
                      cube(unit <= longest_cube ? round_up<std::int64_t>(32, unit) : 32)};
  // clang-format off
  shapes.quick = {
      cube(1), cube(2), cube(3), cube(16), cube(17), shape(2, 1, 1), shape(1, 2, 1), shape(7, 1, 1),
      shape(5, 3, 2), shape(3, 5, 7), shape(x, y, z), shape(x + 1, y + 1, z + 1),
      shape(2 * x - 1, 2 * y - 1, 2 * z - 1), shape(2 * x, 3 * y, 2 * z), shape(70'001, 1, 1)};
  // clang-format on
  shapes.thorough = {shape(1, 70'001, 1), cube(31), cube(33)};
  for (std::int64_t power = 4; power <= 16'384; power *= 2) {
    for (const std::int64_t count : {power - 1, power, power + 1, power + 2}) {
      shapes.thorough.push_back(shape(count, 1, 1));
    }
  }
  return shapes;
}

/// The mistake whose result is `formula(a, b, c)`, with `c` as 1 in a product of two.
template <class T, class Formula>
Mistake mistake_of(const ProductProblem& spec, const char* cause, Formula formula) {
  return {cause, [=](const Inputs& arrays, void* result) {
            for (std::int64_t i = 0; i < spec.elements(); ++i) {
              const auto factor = [&](int k) {
                return k < spec.operands ? static_cast<const T*>(arrays.at(k))[i] : T{1};
              };
              static_cast<T*>(result)[i] = formula(factor(0), factor(1), factor(2));
            }
          }};
}

/// `T` is `float`, or unsigned so that it wraps.
template <class T>
std::vector<Mistake> mistakes_of(const ProductProblem& spec) {
  const bool has_third = spec.operands == 3;
  return {
      mistake_of<T>(spec, "it leaves out the third operand", [](T a, T b, T) { return a * b; }),
      mistake_of<T>(spec, "it multiplies right to left, a * (b * c)",
                    [](T a, T b, T c) { return a * (b * c); }),
      mistake_of<T>(spec, "it adds where it should multiply",
                    [=](T a, T b, T c) { return has_third ? a + b + c : a + b; }),
      mistake_of<T>(spec, "it multiplies the first operand by itself",
                    [](T a, T, T c) { return a * a * c; }),
  };
}

class Product final : public Problem {
 public:
  explicit Product(const ProductProblem& spec) : Problem(describe(spec)), spec_(spec) {}

  [[nodiscard]] Strategy strategy(const std::string& variant) const override {
    return registered_strategy(variant, spec_, make_call);
  }

  void solve(const Inputs& arrays, void* truth) const override {
    const std::size_t count = spec_.elements();
    variants::with_factor_type(spec_.type, [&]<class T>(T) {
      const auto operand = [&](int i) {
        return std::span(static_cast<const T*>(arrays.at(i)), i < spec_.operands ? count : 0);
      };
      reference::product(operand(0), operand(1), operand(2), {static_cast<T*>(truth), count});
    });
  }

  [[nodiscard]] std::vector<ProblemPointer> probes() const override {
    return {resized({1024, 1024})};
  }

  [[nodiscard]] ProblemPointer resized(const Shape& other) const override {
    return make_problem({spec_.type, other, spec_.operands});
  }

  [[nodiscard]] TrialShapes trial_shapes(BlockShape tile) const override {
    return shapes_of(shape.size(), tile);
  }

  [[nodiscard]] std::vector<Mistake> mistakes() const override {
    return spec_.type == ElementType::f32 ? mistakes_of<float>(spec_)
                                          : mistakes_of<std::uint32_t>(spec_);
  }

 private:
  ProductProblem spec_;
};

}  // namespace

ProblemPointer make_problem(const ProductProblem& spec) {
  return std::make_shared<Product>(spec);
}

}  // namespace stencils::harness
