#include <CLI/CLI.hpp>

#include "harness/machine/build.hpp"
#include "harness/options/flag.hpp"
#include "harness/support/text.hpp"
#include "stencils/error.hpp"

namespace stencils::harness {
namespace {

constexpr int kHelpColumn = 42;
constexpr const char* kFooter = R"(Examples:
  bench_stencils --variant ldg,auto --type f32,u8 --size 1024,1920x1080 --radius 1..4,16
  bench_stencils --workload product --size 256x256x256 --json run.json --csv run.csv
  bench_stencils --input photo.png --radius 3 --variant auto --output blurred.png
  bench_stencils --kernel my_blur.cu --type u8 --args in,out,width,height --radius 1

Exit codes: 0 all right; 1 a variant was wrong or failed; 2 bad usage, or nothing can run here.)";

void declare(CLI::App& app, const Flag& flag, const std::string& title) {
  CLI::Option* const option =
      flag.value.empty() ? app.add_flag(flag.name) : app.add_option(flag.name);
  option->description(flag.help)->group(title)->multi_option_policy(
      CLI::MultiOptionPolicy::TakeAll);
  if (!flag.value.empty()) option->type_name(flag.value);
}

void read(const Flag& flag, const std::vector<std::string>& values) {
  if (values.size() > 1 && !flag.repeatable) {
    throw InvalidArgument(flag.name + " is given more than once");
  }
  for (const std::string& value : values) {
    try {
      flag.read(value);
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(flag.name + " " + shell_quoted(value) + ": " + error.what());
    }
  }
}

}  // namespace

std::optional<Options> parse_command_line(int argc, const char* const* argv) {
  Options options;
  const std::vector<FlagGroup> groups = flag_groups(options);
  CLI::App app("Verifies and times strategies for a box blur and an elementwise product.",
               "bench_stencils");
  app.set_version_flag("--version", std::string("bench_stencils ") + kVersion);
  app.footer(kFooter);
  app.get_formatter()->column_width(kHelpColumn);
  for (const FlagGroup& group : groups) {
    for (const Flag& flag : group.flags) declare(app, flag, group.title);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument(std::string(error.what()) + " (see --help)");
  }
  for (const FlagGroup& group : groups) {
    for (const Flag& flag : group.flags) read(flag, app.get_option(flag.name)->results());
  }
  options.executable = argv[0];
  options.command_line = shell_quoted(argv[0]);
  for (int i = 1; i < argc; ++i) options.command_line += " " + shell_quoted(argv[i]);
  return options;
}

}  // namespace stencils::harness
