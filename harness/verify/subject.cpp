#include "harness/verify/subject.hpp"

#include "harness/support/text.hpp"

namespace stencils::harness {
namespace {

constexpr BlockShape kCommonTile = {16, 16};

/// The `--kernel` flags that make this variant; none for a built-in one.
std::vector<std::string> kernel_flags(const std::string& variant, const KernelOptions& kernels) {
  const auto file = kernels.file_of_variant.find(variant);
  if (file == kernels.file_of_variant.end()) return {};
  std::vector<std::string> words = {"--kernel", shell_quoted(file->second)};
  words.insert(words.end(), kernels.flags.begin(), kernels.flags.end());
  return words;
}

}  // namespace

BlockShape Subject::tile() const {
  const BlockShape threads = c.block.value_or(kCommonTile);
  if (!options.kernels.file_of_variant.contains(c.variant->name)) return threads;
  const BlockShape each = options.kernels.outputs_per_thread;
  BlockShape outputs = {threads.x * each.x, threads.y * each.y, threads.z * each.z};
  if (options.kernels.swap_grid) std::swap(outputs.x, outputs.y);
  return outputs;
}

std::string Subject::trials_key() const {
  return join({c.workload->name, name_of(c.problem->extent.type),
               std::to_string(c.problem->shape.size()), c.problem->flags},
              "/");
}

std::string Subject::verdict_key() const {
  return join({trials_key(), c.variant->name, block_text(block())}, "/");
}

std::string Subject::command_for(const Shape& shape) const {
  std::vector<std::string> words = kernel_flags(c.variant->name, options.kernels);
  words.insert(words.begin(), shell_quoted(options.executable));
  words.insert(words.end(), {"--variant", shell_quoted(c.variant->name)});
  if (options.input && shape == c.problem->shape) {
    words.insert(words.end(), {"--input", shell_quoted(*options.input)});
  } else {
    words.insert(words.end(),
                 {"--type", name_of(c.problem->extent.type), "--size", shape_text(shape)});
  }
  words.push_back(c.problem->flags);
  if (c.block != c.variant->block) words.push_back("--block " + block_text(block()));
  if (options.seed != Options().seed) words.push_back("--seed " + std::to_string(options.seed));
  if (options.device != 0) words.push_back("--device " + std::to_string(options.device));
  return join(words, " ");
}

void Subject::add_location(const Errors& errors, const std::string& image, Outcome& outcome) const {
  if (errors.count() == 0) return;
  outcome.explanation.push_back("the errors lie " + errors.location(tile()) + image);
  if (options.error_map) outcome.error_map = errors.draw();
}

}  // namespace stencils::harness
