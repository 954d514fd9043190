#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/names.hpp"

namespace stencils::harness {

using Shape = std::vector<std::int64_t>;

/// What a parameter of a user's kernel receives: an array, or from `width` on a number.
enum class Role : std::uint8_t { in, a, b, c, out, width, height, n, count, radius };

template <>
inline constexpr auto kNames<Role> =
    std::array{"in", "a", "b", "c", "out", "width", "height", "n", "count", "radius"};

/// What to run. An empty list stands for the defaults.
struct Selection {
  std::vector<std::string> workloads;
  std::vector<std::string> variants;
  std::vector<ElementType> types;
  std::vector<Shape> sizes;
  std::vector<Radius> radii;
  std::vector<Border> borders;
  std::vector<int> channels;
  std::vector<Rounding> roundings;
  std::vector<int> operands;
  std::vector<BlockShape> blocks;
  std::vector<Cache> caches;
  std::string filter;
};

/// How long a case is sampled.
struct Sampling {
  double budget_seconds = 1;
  double min_seconds = 0;
  double warmup_seconds = 0;
  std::optional<int> fixed_samples;
  int repetitions = 1;
};

/// `--kernel`, and the flags that say how to compile and launch every such file.
struct KernelOptions {
  std::vector<std::filesystem::path> files;
  std::vector<Role> roles;
  std::string entry;
  std::vector<std::pair<std::string, std::string>> defines;
  std::string shared_bytes;
  BlockShape outputs_per_thread;
  bool grid_stride = false;
  bool swap_grid = false;
  bool whole_blocks = false;
  /// Those other flags as they were given, quoted for a shell.
  std::vector<std::string> flags;
  /// Filled in once the files are compiled.
  std::map<std::string, std::filesystem::path> file_of_variant;
};

struct ResultFile {
  std::filesystem::path path;
  Format format = Format::json;
};

struct Options {
  Selection selection;
  Sampling sampling;
  KernelOptions kernels;
  int device = 0;
  std::uint64_t seed = 1;
  double timeout_seconds = 30;
  bool verify_only = false;
  bool list_variants = false;
  bool list_cases = false;

  std::optional<std::filesystem::path> input;
  std::optional<std::filesystem::path> output;
  std::optional<std::filesystem::path> error_map;
  std::vector<ResultFile> result_files;
  Format format = Format::console;
  TimeUnit time_unit = TimeUnit::us;
  std::map<std::string, std::string> context;

  std::string executable;
  std::string command_line;
};

/// Empty once it has answered `--help` or `--version`. Throws `InvalidArgument` for bad usage.
std::optional<Options> parse_command_line(int argc, const char* const* argv);

}  // namespace stencils::harness
