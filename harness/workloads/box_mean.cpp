#include "harness/support/lists.hpp"
#include "harness/workloads/box_mean_problem.hpp"
#include "harness/workloads/registry.hpp"
#include "variants/box_mean_call.hpp"

namespace stencils::harness {
namespace {

std::optional<std::string> own_flag(const Options& options) {
  const Selection& chosen = options.selection;
  if (options.input) return "--input";
  if (!chosen.radii.empty()) return "--radius";
  if (!chosen.borders.empty()) return "--border";
  if (!chosen.channels.empty()) return "--channels";
  if (!chosen.roundings.empty()) return "--rounding";
  return std::nullopt;
}

/// From launch-bound to beyond the cache, with an odd and a non-square size on the way.
std::vector<Shape> default_sizes(bool has_gpu) {
  if (!has_gpu) return {{64, 64}, {511, 511}, {1920, 1080}};
  return {{64, 64}, {1023, 1023}, {1920, 1080}, {4096, 4096}, {8192, 8192}};
}

std::vector<BoxMeanOptions> windows(ElementType type, const Selection& chosen,
                                    const std::vector<Border>& default_borders) {
  const std::vector<Rounding> truncate = {Rounding::truncate};
  const auto roundings =
      type == ElementType::f32 ? truncate : chosen_or(chosen.roundings, truncate);
  std::vector<BoxMeanOptions> all;
  for (const Border border : chosen_or(chosen.borders, default_borders)) {
    for (const Rounding rounding : roundings) {
      for (const Radius radius : chosen_or(chosen.radii, {1, 2, 4, 8, 16, 32})) {
        all.push_back({radius, border, rounding});
      }
    }
  }
  return all;
}

void sweep(ElementType type, const Selection& chosen, const SweepContext& context,
           const std::function<void(ProblemPointer)>& add) {
  const std::vector<Shape> sizes = chosen_or(chosen.sizes, default_sizes(context.has_gpu));
  // NPP only replicates the border, so it needs that border to appear in the default sweep.
  const bool has_npp =
      contains(context.variants, "npp") || contains(context.variants, "npp_advanced");
  for (const Shape& size : sizes) {
    std::vector<Border> borders = {Border::valid};
    if (has_npp && chosen.sizes.empty() && size == sizes.back()) {
      borders.push_back(Border::replicate);
    }
    for (const int channels : chosen_or(chosen.channels, {1})) {
      for (const BoxMeanOptions& window : windows(type, chosen, borders)) {
        add(make_problem({type, size[0], size[1], channels, window}));
      }
    }
  }
}

}  // namespace

Workload box_mean_workload() {
  return {.name = "box_mean",
          .baseline = "radius_loop",
          .types = {ElementType::f32, ElementType::u8, ElementType::u16},
          .max_dimensions = 2,
          .own_flag = own_flag,
          .variants = registered_variants<variants::BoxMeanCall>,
          .sweep = sweep};
}

}  // namespace stencils::harness
