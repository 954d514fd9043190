#include "harness/support/lists.hpp"
#include "harness/workloads/product_problem.hpp"
#include "harness/workloads/registry.hpp"
#include "variants/product_call.hpp"

namespace stencils::harness {
namespace {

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
      add(make_problem(ProductProblem{type, size, operands}));
    }
  }
}

}  // namespace

Workload product_workload() {
  return {.name = "product",
          .baseline = "grid_stride",
          .types = {ElementType::i32, ElementType::f32},
          .own_flag = own_flag,
          .variants = registered_variants<variants::ProductCall>,
          .sweep = sweep};
}

}  // namespace stencils::harness
