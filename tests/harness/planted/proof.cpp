// The proof suite's kernels as CPU variants: a loop stands in for the grid.

#include "library/arithmetic.hpp"
#include "tests/harness/planted/planted.hpp"
#include "tests/harness/proof/suite.hpp"
#include "variants/product_call.hpp"

namespace stencils::test {
namespace {

using variants::ProductCall;

void run_grid(proof::Way way, const BoxMeanCall& call) {
  const int width = call.problem.width;
  const int height = call.problem.height;
  const int radius = call.problem.options.radius.x;
  variants::with_pixel_type(call.problem.type, [&]<class T>(T) {
    for (int y = 0; y < round_up(height, call.block.y); ++y) {
      for (int x = 0; x < round_up(width, call.block.x); ++x) {
        proof::blur(way, const_cast<T*>(call.input<T>().data), call.output<T>().data,
                    {x, y, width, height, radius});
      }
    }
  });
}

template <class T>
void run_grid_of(proof::Way way, const ProductCall& call) {
  const int count = call.problem.elements();
  const auto operand = [&](int k) { return static_cast<const T*>(call.operands.at(k)); };
  for (int i = 0; i < round_up(count, call.block.x); ++i) {
    proof::multiply(way, operand(0), operand(1), operand(2), static_cast<T*>(call.out), i, count);
  }
}

void run_grid(proof::Way way, const ProductCall& call) {
  (call.problem.type == ElementType::f32 ? run_grid_of<float> : run_grid_of<unsigned>)(way, call);
}

bool is_dense(const BoxMeanCall& call) {
  return call.in_pitch == call.problem.width && call.out_pitch == call.problem.width;
}

bool is_dense(const ProductCall& /*call*/) {
  return true;
}

template <class Call>
bool plant_all(const std::vector<proof::Entry>& entries, variants::BlockShape block) {
  for (const proof::Entry& entry : entries) {
    variants::registry<Call>().push_back({
        .name = entry.name,
        .summary = "planted by the tests",
        .supports = "one type",
        .processor = variants::Processor::cpu,
        .block = block,
        .refuses = [entry](const auto& problem) -> variants::Refusal {
          if (problem.type == entry.type) return std::nullopt;
          return "another type";
        },
        .prepare = [entry](const Call& call) -> variants::Launch {
          if (!is_dense(call)) throw variants::Unsupported("no pitch");
          return [entry, call](Stream) { run_grid(entry.way, call); };
        },
    });
  }
  return true;
}

const bool planted = plant_all<BoxMeanCall>(proof::kBlurs, {16, 16}) &&
                     plant_all<ProductCall>(proof::kProducts, {256});

}  // namespace
}  // namespace stencils::test
