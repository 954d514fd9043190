#include "harness/cases/plan.hpp"

#include <fmt/format.h>

#include "harness/support/lists.hpp"
#include "harness/support/text.hpp"
#include "harness/timing/google_benchmark.hpp"

namespace stencils::harness {
namespace {

// Hours of work, and about a gigabyte of records.
constexpr std::size_t kMaxCases = 500'000;

using VariantPointer = std::shared_ptr<const VariantInfo>;

variants::Refusal why_absent(const VariantInfo& variant, const Machine& machine) {
  if (variant.unavailable) return variant.unavailable;
  if (variant.processor == Processor::cpu || machine.has_gpu()) return std::nullopt;
  return "it needs a GPU, and " + machine.why_no_gpu;
}

std::vector<std::optional<BlockShape>> blocks_of(const VariantInfo& variant,
                                                 const Selection& chosen) {
  if (!variant.block || chosen.blocks.empty()) return {variant.block};
  return {chosen.blocks.begin(), chosen.blocks.end()};
}

std::string case_name(const Case& c) {
  const bool is_usual_block = !c.block || c.block == c.variant->block;
  return fmt::format("{}/{}/{}/{}{}/{}", c.workload->name, c.variant->name,
                     name_of(c.problem->extent.type), c.problem->label,
                     is_usual_block ? "" : "/block" + block_text(*c.block), name_of(c.cache));
}

void add_cases(const Scope& scope, const Machine& machine, std::vector<Case>& cases) {
  SweepContext context = {machine.has_gpu(), {}};
  std::vector<VariantPointer> variants;
  for (const VariantInfo& variant : scope.variants) {
    variants.push_back(std::make_shared<VariantInfo>(variant));
    if (!why_absent(variant, machine)) context.variants.push_back(variant.name);
  }
  const auto add_problem = [&](const ProblemPointer& problem) {
    for (const Cache cache : chosen_or(scope.selection.caches, {Cache::cold})) {
      for (const VariantPointer& variant : variants) {
        for (const auto& block : blocks_of(*variant, scope.selection)) {
          Case c = {
              "", scope.workload, problem, variant, block, cache, why_absent(*variant, machine)};
          c.name = case_name(c);
          if (!c.refusal) c.refusal = c.strategy().refusal;
          cases.push_back(std::move(c));
        }
      }
    }
    if (cases.size() > kMaxCases) {
      throw InvalidArgument(fmt::format("the flags select more than {} cases", kMaxCases));
    }
  };
  for (const ElementType type : scope.selection.types) {
    scope.workload->sweep(type, scope.selection, context, add_problem);
  }
}

}  // namespace

std::vector<Case> plan_cases(const std::vector<Scope>& scopes, const Options& options,
                             const Machine& machine) {
  std::vector<Case> all;
  for (const Scope& scope : scopes) add_cases(scope, machine, all);
  if (all.empty()) throw InvalidArgument("the flags select no case");
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Case& c : all) names.push_back(c.name);
  const std::vector<bool> matched = match_filter(names, options.selection.filter);
  std::vector<Case> cases;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (matched[i]) cases.push_back(std::move(all[i]));
  }
  return cases;
}

std::vector<Case> keep_runnable(std::vector<Case> cases, const Options& options,
                                const Machine& machine) {
  if (std::ranges::all_of(cases, [](const Case& c) { return c.refusal.has_value(); })) {
    const Case& first = cases.front();
    throw InvalidArgument(fmt::format("nothing selected can run here; {}: {}", first.name,
                                      first.refusal.value_or("")));
  }
  std::erase_if(cases, [&](const Case& c) {
    return why_absent(*c.variant, machine) &&
           !contains(options.selection.variants, c.variant->name);
  });
  return cases;
}

}  // namespace stencils::harness
