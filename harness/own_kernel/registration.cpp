#include "harness/own_kernel/registration.hpp"

#include <algorithm>

#include "variants/box_mean_call.hpp"
#include "variants/product_call.hpp"

namespace stencils::harness {
namespace {

using variants::BoxMeanCall;
using variants::ProductCall;
using variants::Refusal;

Launchable target_of(const BoxMeanProblem& problem) {
  return {problem.type, {problem.width, problem.height}, problem.options.radius};
}

Launchable target_of(const ProductProblem& problem) {
  return {problem.type, problem.shape};
}

Buffers buffers_of(const BoxMeanCall& call) {
  const std::int64_t row = call.problem.width * call.problem.channels;
  if (call.in_pitch != row || call.out_pitch != row)
    throw variants::Unsupported("it takes no pitch");
  return {.inputs = {call.in}, .output = call.out, .block = call.block};
}

Buffers buffers_of(const ProductCall& call) {
  return {.inputs = call.operands, .output = call.out, .block = call.block};
}

/// How many dimensions an array of side `n` has: as many as the grid, unless every size has more.
std::size_t dimensions_for_n(const Entrant& entrant) {
  std::size_t dimensions = std::max(entrant.signature.grid_dimensions, 2);
  if (!entrant.sizes.empty()) {
    dimensions = std::max(dimensions, std::ranges::min(entrant.sizes, {}, &Shape::size).size());
  }
  return dimensions;
}

Refusal refusal_of(const Entrant& entrant, const Launchable& target, bool is_product) {
  if (target.type != entrant.type) return "it takes " + name_of(entrant.type);
  if (entrant.kernel->is_given(Role::radius) && target.radius.x != target.radius.y) {
    return "it takes one radius for both directions";
  }
  if (!entrant.kernel->is_given(Role::n)) return std::nullopt;
  const std::size_t dimensions = is_product ? dimensions_for_n(entrant) : 2;
  if (target.shape == Shape(dimensions, target.shape.front())) return std::nullopt;
  return dimensions == 2 ? "with n for its size, it takes squares"
                         : "with n for its size, it takes cubes";
}

template <class Call>
variants::Variant<Call> variant_of(const Entrant& entrant) {
  return {
      .name = entrant.name,
      .summary = entrant.signature.text(),
      .supports = name_of(entrant.type),
      .shared_memory = entrant.signature.uses_shared_memory,
      .block = entrant.signature.reads_thread_y ? BlockShape{16, 16} : BlockShape{256},
      .refuses =
          [entrant](const auto& problem) {
            return refusal_of(entrant, target_of(problem), std::is_same_v<Call, ProductCall>);
          },
      .prepare =
          [kernel = entrant.kernel](const Call& call) {
            return kernel->prepare(target_of(call.problem), buffers_of(call));
          },
  };
}

/// That of a plain loop. Where the kernel does better, larger probes correct the prediction.
double plain_loop_work(const BoxMeanProblem& problem) {
  const auto [x, y] = problem.options.radius;
  return static_cast<double>(problem.elements()) * (2 * static_cast<double>(x) + 1) *
         (2 * static_cast<double>(y) + 1);
}

std::map<std::string, std::shared_ptr<OwnKernel>> kernels_with_shared_memory;

}  // namespace

std::function<Launch(const Buffers&)> staggered_prepare(const std::string& variant,
                                                        const Problem& problem) {
  if (!kernels_with_shared_memory.contains(variant)) return {};
  const Launchable target = {problem.extent.type, problem.shape, problem.reach.value_or(0)};
  return [target, kernel = kernels_with_shared_memory.at(variant)](const Buffers& buffers) {
    return kernel->prepare(target, buffers, Pace::staggered);
  };
}

void register_own_kernel(const Entrant& entrant) {
  if (entrant.signature.uses_shared_memory)
    kernels_with_shared_memory[entrant.name] = entrant.kernel;
  if (entrant.kernel->is_given(Role::in)) {
    auto variant = variant_of<BoxMeanCall>(entrant);
    // With its radius built in, it cannot be probed at a smaller one.
    if (entrant.kernel->is_given(Role::radius)) variant.work = plain_loop_work;
    variants::registry<BoxMeanCall>().push_back(std::move(variant));
  } else {
    variants::registry<ProductCall>().push_back(variant_of<ProductCall>(entrant));
  }
}

}  // namespace stencils::harness
