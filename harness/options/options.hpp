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

struct ResultFile {
  std::filesystem::path path;
  Format format = Format::json;
};

struct Options {
  Selection selection;
  Sampling sampling;
  int device = 0;
  std::uint64_t seed = 1;
  double timeout_seconds = 30;
  bool verify_only = false;
  bool list_variants = false;
  bool list_cases = false;

  std::optional<std::filesystem::path> input;
  std::optional<std::filesystem::path> output;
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
