#include <limits>
#include <memory>

#include "harness/options/flag.hpp"
#include "harness/options/values.hpp"
#include "harness/support/lists.hpp"

namespace stencils::harness {
namespace {

using Text = const std::string&;

constexpr int kMaxRepetitions = 1000;
constexpr int kMaxFixedSamples = 1'000'000;

/// A flag that takes a comma-separated list; `parse` gives one value, or several.
template <class Value, class Parse>
Flag list_flag(Text name, Text help, std::vector<Value>& list, Parse parse) {
  const auto read = [&list, parse](Text text) {
    for (Text item : split(text, ',')) {
      for (const Value& value : std::vector<Value>{parse(item)}) add_once(list, value);
    }
  };
  return {name, "LIST", help, read, true};
}

Flag switch_flag(Text name, Text help, bool& value) {
  return {name, "", help, [&value](Text text) { value = parse_boolean(text); }};
}

auto integer_from(int least, int most) {
  return [=](Text text) { return static_cast<int>(parse_integer(text, least, most)); };
}

double parse_positive_seconds(Text text) {
  const double seconds = parse_seconds(text);
  if (seconds == 0) throw InvalidArgument("it must be more than 0 seconds");
  return seconds;
}

std::vector<Flag> selection_flags(Selection& chosen) {
  const auto word = [](Text text) { return text; };
  return {
      list_flag("--workload", "box_mean, product", chosen.workloads, word),
      list_flag("--variant", "the names that --list shows", chosen.variants, word),
      list_flag("--type", "u8, u16, f32 (box_mean); i32, f32 (product)", chosen.types,
                parse_name<ElementType>),
      list_flag("--size", "N for NxN, WxH, Nx1; for product also XxYxZ and more", chosen.sizes,
                parse_size),
      list_flag("--radius", "R, XxY or a range A..B", chosen.radii, parse_radii),
      list_flag("--border", "valid (default), replicate, reflect, mirror, wrap, zero",
                chosen.borders, parse_name<Border>),
      list_flag("--channels", "1 (default) to 4, interleaved", chosen.channels,
                integer_from(1, kMaxChannels)),
      list_flag("--rounding", "truncate (default), nearest; for integer means", chosen.roundings,
                parse_name<Rounding>),
      list_flag("--operands", "2, 3; for product", chosen.operands, integer_from(2, 3)),
      list_flag("--block", "X, XxY or XxYxZ, for the variants that take a block shape",
                chosen.blocks, parse_block),
      list_flag("--cache", "cold (default), warm", chosen.caches, parse_name<Cache>),
  };
}

std::vector<Flag> run_flags(Options& options) {
  return {
      switch_flag("--list", "show the variants and what they support", options.list_variants),
      switch_flag("--verify-only", "verify thoroughly and time nothing", options.verify_only),
      {"--device", "N", "the CUDA device (default 0)",
       [&](Text text) { options.device = integer_from(0, std::numeric_limits<int>::max())(text); }},
      {"--seed", "N", "the seed of all generated inputs (default 1)",
       [&](Text text) { options.seed = parse_seed(text); }},
      {"--budget", "SECONDS", "wall time for a case; slower ones are skipped (default 1)",
       [&](Text text) { options.sampling.budget_seconds = parse_positive_seconds(text); }},
      {"--timeout", "SECONDS", "a case that overruns its budget by this fails (default 30)",
       [&](Text text) { options.timeout_seconds = parse_positive_seconds(text); }},
  };
}

std::vector<Flag> file_flags(Options& options) {
  const auto result_file = [&options](Format format) {
    return [&options, format](Text path) { options.result_files.push_back({path, format}); };
  };
  return {
      {"--json", "FILE", "write the records and samples as JSON", result_file(Format::json)},
      {"--csv", "FILE", "write the records as CSV", result_file(Format::csv)},
      {"--input", "FILE", "blur this image: PNG, JPEG, PGM, PPM or .npy",
       [&](Text path) { options.input = path; }},
      {"--output", "FILE", "write the one selected case's verified result as an image",
       [&](Text path) { options.output = path; }},
      {"--error-map", "FILE.png", "draw the wrong pixels of the first wrong case",
       [&](Text path) { options.error_map = path; }},
  };
}

void read_roles(Text text, std::vector<Role>& roles) {
  for (Text item : split(text, ',')) {
    const auto role = parse_name<Role>(item);
    if (contains(roles, role)) throw InvalidArgument("'" + item + "' comes twice");
    roles.push_back(role);
  }
}

std::vector<Flag> kernel_flags(KernelOptions& kernels) {
  std::vector<Flag> flags = {
      {"--args", "LIST", "its parameters: in, out, width, height, n, radius; a, b, c, count",
       [&](Text text) { read_roles(text, kernels.roles); }},
      {"--entry", "NAME", "which of several kernels, or a template's instance",
       [&](Text text) { kernels.entry = text; }},
      {"--define", "NAME=VALUE", "a macro; VALUE may be width, height, n, radius, block_x, ...",
       [&](Text text) { kernels.defines.push_back(parse_define(text)); }, true},
      {"--shared-bytes", "FORMULA", "dynamic shared memory, such as '4*(block_x+2*radius)'",
       [&](Text text) { kernels.shared_bytes = text; }},
      {"--outputs-per-thread", "XxY", "a thread makes this many outputs (default 1)",
       [&](Text text) { kernels.outputs_per_thread = parse_block(text); }},
      switch_flag("--grid-stride", "its threads stride over a grid of any size",
                  kernels.grid_stride),
      switch_flag("--swap-grid", "its grid's x runs down the rows, and y along them",
                  kernels.swap_grid),
      switch_flag("--whole-blocks", "it has no bounds guard: use multiples of the block only",
                  kernels.whole_blocks),
  };
  for (Flag& flag : flags) {
    flag.read = [&kernels, plain = flag](Text text) {
      if (kernels.files.empty())
        throw InvalidArgument("it describes a --kernel, and none is given");
      plain.read(text);
      const bool is_bare = plain.value.empty() && text == "true";
      const char* const separator = plain.value.empty() ? "=" : " ";
      kernels.flags.push_back(is_bare ? plain.name : plain.name + separator + shell_quoted(text));
    };
  }
  flags.insert(flags.begin(),
               {"--kernel", "FILE.cu", "compile this file and enter it as a variant; repeatable",
                [&](Text path) { add_once(kernels.files, std::filesystem::path(path)); }, true});
  return flags;
}

void read_min_time(Text text, Sampling& sampling) {
  if (text.ends_with('x')) {
    sampling.fixed_samples = integer_from(1, kMaxFixedSamples)(text.substr(0, text.size() - 1));
  } else {
    sampling.min_seconds = parse_seconds(text);
  }
}

void read_context(Text text, std::map<std::string, std::string>& context) {
  for (Text pair : split(text, ',')) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InvalidArgument("'" + pair + "' is not KEY=VALUE");
    }
    context[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
}

// Read here rather than by the library, which exits with 0 after a bad value.
std::vector<Flag> google_benchmark_flags(Options& options) {
  Sampling& sampling = options.sampling;
  // Flags are read in the order of this list, so the format is known before the file.
  const auto out_format = std::make_shared<Format>(Format::json);
  return {
      {"--benchmark_filter", "REGEX", "run the cases whose names match; -REGEX, the others",
       [&](Text text) { options.selection.filter = text; }},
      switch_flag("--benchmark_list_tests", "show the selected cases' names", options.list_cases),
      {"--benchmark_repetitions", "N", "sample each case N times over, into its one record",
       [&](Text text) { sampling.repetitions = integer_from(1, kMaxRepetitions)(text); }},
      {"--benchmark_min_time", "TIME", "sample for at least SECONDS, or take exactly Nx samples",
       [&](Text text) { read_min_time(text, sampling); }},
      {"--benchmark_min_warmup_time", "SECONDS", "warm up for at least this long",
       [&](Text text) { sampling.warmup_seconds = parse_seconds(text); }},
      {"--benchmark_format", "FORMAT", "of standard output: console (default), json, csv",
       [&](Text text) { options.format = parse_name<Format>(text); }},
      {"--benchmark_out_format", "FORMAT", "of --benchmark_out: json (default), csv, console",
       [out_format](Text text) { *out_format = parse_name<Format>(text); }},
      {"--benchmark_out", "FILE", "write the records to a file",
       [&options, out_format](Text path) { options.result_files.push_back({path, *out_format}); }},
      {"--benchmark_time_unit", "UNIT", "of real_time in the JSON: ns, us (default), ms, s",
       [&](Text text) { options.time_unit = parse_name<TimeUnit>(text); }},
      {"--benchmark_context", "KEY=VALUE,...", "add to the JSON's context",
       [&](Text text) { read_context(text, options.context); }, true},
  };
}

/// Google Benchmark's other flags. They have no title, which keeps them out of `--help`.
std::vector<Flag> inapplicable_flags() {
  const auto no_effect = [](Text name) {
    return Flag{name, "", "", [](Text text) {
                  if (text != "auto") parse_boolean(text);
                }};
  };
  const auto refused = [](Text name, Text reason) {
    return Flag{name, "", "", [reason](Text text) {
                  if (text != "false") throw InvalidArgument("it is not supported: " + reason);
                }};
  };
  return {
      no_effect("--benchmark_color"),
      no_effect("--benchmark_counters_tabular"),
      no_effect("--benchmark_report_aggregates_only"),
      no_effect("--benchmark_display_aggregates_only"),
      refused("--benchmark_enable_random_interleaving",
              "the cases of a problem run together, to share its reference"),
      refused("--benchmark_dry_run", "use --verify-only or --benchmark_min_time=1x"),
      refused("--benchmark_perf_counters", "use Nsight Compute for a GPU's counters"),
  };
}

}  // namespace

std::vector<FlagGroup> flag_groups(Options& options) {
  return {
      {"What to run (a LIST is comma-separated)", selection_flags(options.selection)},
      {"How to run", run_flags(options)},
      {"Files", file_flags(options)},
      {"Your own kernel (this runs its code, and is no sandbox)", kernel_flags(options.kernels)},
      {"Google Benchmark's flags", google_benchmark_flags(options)},
      {"", inapplicable_flags()},
  };
}

}  // namespace stencils::harness
