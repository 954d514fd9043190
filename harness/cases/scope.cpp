#include "harness/cases/scope.hpp"

#include <fmt/format.h>

#include "harness/support/lists.hpp"
#include "harness/support/text.hpp"

namespace stencils::harness {
namespace {

using Workloads = std::vector<const Workload*>;

std::string names_of(const Workloads& list) {
  std::vector<std::string> names;
  for (const Workload* workload : list) names.push_back(workload->name);
  return join(names, ", ");
}

/// Those named; otherwise those whose own flags are given; otherwise all.
Workloads select_workloads(const Options& options) {
  Workloads all;
  for (const Workload& workload : workloads()) all.push_back(&workload);
  Workloads named;
  for (const std::string& name : options.selection.workloads) {
    const auto found = std::ranges::find(all, name, &Workload::name);
    if (found == all.end()) {
      throw InvalidArgument(
          fmt::format("unknown workload '{}'; the workloads are {}", name, names_of(all)));
    }
    named.push_back(*found);
  }
  Workloads implied;
  for (const Workload* workload : all) {
    const auto flag = workload->own_flag(options);
    if (!flag) continue;
    if (!named.empty() && !contains(named, workload)) {
      throw InvalidArgument(
          fmt::format("{} is for {}, not for {}", *flag, workload->name, names_of(named)));
    }
    implied.push_back(workload);
  }
  return chosen_or(named, chosen_or(implied, all));
}

void check_variant_names(const Selection& chosen, const Workloads& selected) {
  std::vector<std::string> valid;
  for (const Workload* workload : selected) {
    for (const VariantInfo& variant : workload->variants()) add_once(valid, variant.name);
  }
  for (const std::string& name : chosen.variants) {
    if (contains(valid, name)) continue;
    throw InvalidArgument(fmt::format("unknown variant '{}'; the variants of {} are {}", name,
                                      names_of(selected), join(valid, ", ")));
  }
}

/// Empty when the workload takes none of the variants, of the types or of the sizes chosen.
std::optional<Scope> narrow(const Workload& workload, const Selection& chosen) {
  Scope scope = {&workload, workload.variants(), chosen};
  std::erase_if(scope.variants, [&](const VariantInfo& variant) {
    return !chosen.variants.empty() && !contains(chosen.variants, variant.name);
  });
  Selection& own = scope.selection;
  own.types = chosen_or(chosen.types, workload.types);
  std::erase_if(own.types, [&](ElementType type) { return !contains(workload.types, type); });
  std::erase_if(own.sizes, [&](const Shape& size) {
    return workload.max_dimensions != 0 && size.size() > workload.max_dimensions;
  });
  if (scope.variants.empty() || own.types.empty() || own.sizes.empty() != chosen.sizes.empty()) {
    return std::nullopt;
  }
  return scope;
}

std::string limits_of(const Workloads& list) {
  std::vector<std::string> limits;
  for (const Workload* workload : list) {
    std::vector<std::string> types(workload->types.size());
    std::ranges::transform(workload->types, types.begin(), name_of<ElementType>);
    limits.push_back(fmt::format("{} takes {}", workload->name, join(types, ", ")));
    if (workload->max_dimensions != 0) {
      limits.back() += fmt::format(" in {} dimensions", workload->max_dimensions);
    }
  }
  return join(limits, "; ");
}

/// A value that is silently dropped would pass for one that was tested.
void check_all_are_used(const Selection& chosen, const std::vector<Scope>& scopes,
                        const Workloads& selected) {
  const auto require = [&](const std::string& value, const auto& is_used_by) {
    if (std::ranges::any_of(scopes, is_used_by)) return;
    throw InvalidArgument(
        fmt::format("{} does not fit the rest of the selection: {}", value, limits_of(selected)));
  };
  for (const Shape& size : chosen.sizes) {
    if (scopes.empty() && size.size() <= 2) continue;  // every workload takes it
    require("--size " + shape_text(size),
            [&](const Scope& scope) { return contains(scope.selection.sizes, size); });
  }
  for (const ElementType type : chosen.types) {
    require("--type " + name_of(type),
            [&](const Scope& scope) { return contains(scope.selection.types, type); });
  }
  for (const std::string& name : chosen.variants) {
    require("--variant " + name, [&](const Scope& scope) {
      return std::ranges::count(scope.variants, name, &VariantInfo::name) > 0;
    });
  }
  const auto takes_a_block = [](const Scope& scope) {
    return std::ranges::any_of(scope.variants,
                               [](const VariantInfo& each) { return each.block.has_value(); });
  };
  if (!chosen.blocks.empty() && std::ranges::none_of(scopes, takes_a_block)) {
    throw InvalidArgument("--block: none of the selected variants takes a block shape");
  }
}

}  // namespace

std::vector<Scope> select_scopes(const Options& options) {
  const Workloads selected = select_workloads(options);
  check_variant_names(options.selection, selected);
  std::vector<Scope> scopes;
  for (const Workload* workload : selected) {
    if (auto scope = narrow(*workload, options.selection)) scopes.push_back(std::move(*scope));
  }
  check_all_are_used(options.selection, scopes, selected);
  return scopes;
}

}  // namespace stencils::harness
