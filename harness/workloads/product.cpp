#include "reference/product.hpp"

#include "harness/support/lists.hpp"
#include "harness/support/text.hpp"
#include "harness/workloads/registry.hpp"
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
  return description;
}

ProductCall make_call(const ProductProblem& spec, const Buffers& buffers) {
  return {spec, buffers.inputs, buffers.output, buffers.scratch, buffers.block};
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

  [[nodiscard]] ProblemPointer probe() const override {
    return std::make_shared<Product>(ProductProblem{spec_.type, {1024, 1024}, spec_.operands});
  }

 private:
  ProductProblem spec_;
};

std::optional<std::string> own_flag(const Options& options) {
  if (options.selection.operands.empty()) return std::nullopt;
  return "--operands";
}

/// One to four dimensions, from launch-bound to beyond the cache.
std::vector<Shape> default_sizes(bool has_gpu) {
  std::vector<Shape> sizes = {{64, 64}, {1000003, 1}, {31, 33, 35, 37}, {1920, 1080}};
  if (has_gpu) sizes.insert(sizes.end(), {{256, 256, 256}, {8192, 8192}});
  return sizes;
}

void sweep(ElementType type, const Selection& chosen, const SweepContext& context,
           const std::function<void(ProblemPointer)>& add) {
  for (const Shape& size : chosen_or(chosen.sizes, default_sizes(context.has_gpu))) {
    for (const int operands : chosen_or(chosen.operands, {2, 3})) {
      add(std::make_shared<Product>(ProductProblem{type, size, operands}));
    }
  }
}

}  // namespace

Workload product_workload() {
  return {.name = "product",
          .baseline = "grid_stride",
          .types = {ElementType::i32, ElementType::f32},
          .own_flag = own_flag,
          .variants = registered_variants<ProductCall>,
          .sweep = sweep};
}

}  // namespace stencils::harness
