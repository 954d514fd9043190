// bench_choice: how well the box mean's `auto` does on random problems, against a copy and against
// each kernel that it could have chosen. It takes the flags of bench_stencils for the seed, the
// device and the sampling. `--type` keeps some of the problems, and `--benchmark_list_tests` prints
// the problems.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "benchmarks/random_box_means.hpp"
#include "harness/cases/schedule.hpp"
#include "harness/engine/case_run.hpp"
#include "harness/support/lists.hpp"
#include "harness/support/text.hpp"

namespace stencils::benchmarks {
namespace {

using namespace harness;  // NOLINT(google-build-using-namespace)

constexpr int kProblems = 200;
constexpr std::size_t kWorstListed = 15;
constexpr const char* kTunedVariants = "auto,registers,tiles,stacks,panels,rings,sweep,bands";

struct Row {
  std::string flags;
  double copy = 0;
  double chosen = 0;
  /// The fastest of the others.
  std::string rival = {};
  double rival_time = HUGE_VAL;

  [[nodiscard]] double percent_of_copy() const { return 100 * copy / chosen; }
  [[nodiscard]] double slowdown() const { return chosen / rival_time; }
  [[nodiscard]] bool is_beaten() const { return slowdown() > 1.1 && chosen - rival_time > 1; }
};

Selection selection_of(const std::string& flags) {
  const std::string command = fmt::format("bench --variant {} {}", kTunedVariants, flags);
  return parse_command_line(split(command, ' ')).selection;
}

Row measure(const std::string& flags, const Options& options, const Machine& machine,
            Resources& resources) {
  const Schedule schedule = select_cases(selection_of(flags), machine, {});
  const Announce unheard = [](const Activity&) {};
  Row row = {flags};
  for (const Case& c : schedule.cases) {
    // A battery for each problem would take most of the time. Both checks at full size remain.
    resources.verdicts.try_emplace(c.verdict_key());
    CaseRun run(c, options, resources, unheard);
    const double time = run.measure();
    const Outcome outcome = run.finish({time});
    const bool is_auto = c.variant->name == "auto";
    if (outcome.verdict.is_fault() || (is_auto && !outcome.verdict.is_ok())) {
      throw Error(c.name + ": " + outcome.verdict.reason);
    }
    if (is_auto) {
      row.chosen = time;
      row.copy = outcome.times.copy;
    } else if (outcome.verdict.is_ok() && time < row.rival_time) {
      row.rival = c.variant->name;
      row.rival_time = time;
    }
  }
  return row;
}

void print_rows(const std::string& title, const std::vector<Row>& rows) {
  fmt::print("\n{}\n% of copy    auto us  best other         us  problem\n", title);
  for (const Row& row : rows) {
    fmt::print("{:9.0f} {:10.1f}  {:10} {:10.1f}  {}\n", row.percent_of_copy(), row.chosen,
               row.rival, row.rival_time, row.flags);
  }
}

void report(std::vector<Row> rows, const Machine& machine) {
  std::vector<Row> beaten;
  std::ranges::copy_if(rows, std::back_inserter(beaten), &Row::is_beaten);
  std::ranges::sort(beaten, std::greater(), &Row::slowdown);
  std::ranges::sort(rows, {}, &Row::percent_of_copy);
  fmt::print("On {}, auto is within 10% or 1 us of our best kernel on {} of {} problems.\n",
             machine.gpu.name, rows.size() - beaten.size(), rows.size());
  fmt::print("Its median is {:.0f}% of a copy, and a tenth are below {:.0f}%.\n",
             rows[rows.size() / 2].percent_of_copy(), rows[rows.size() / 10].percent_of_copy());
  rows.resize(std::min(rows.size(), kWorstListed));
  print_rows("Furthest from a copy", rows);
  if (!beaten.empty()) print_rows("Where another kernel is faster", beaten);
}

void run(const Options& options) {
  const std::vector<ElementType>& types = options.selection.types;
  Selection allowed;
  allowed.types = types;
  if (!options.answer.empty() || options.selection != allowed) {
    throw InvalidArgument(
        "it draws its own problems, and takes --type, --seed, --device, --budget, "
        "--benchmark_min_time and "
        "--benchmark_list_tests");
  }
  std::vector<std::string> problems = random_box_means(kProblems, options.seed);
  std::erase_if(problems, [&](const std::string& flags) {
    return !types.empty() && !contains(types, selection_of(flags).types.front());
  });
  if (problems.empty()) throw InvalidArgument("no problem has that type");
  if (options.list_cases) {
    for (const std::string& flags : problems) fmt::print("{}\n", flags);
    return;
  }
  const Machine machine = describe_machine(options.device);
  check_device(options.device, machine);
  if (!machine.has_gpu()) throw InvalidArgument("it needs a GPU, and " + machine.why_no_gpu);
  Resources resources(options, {options.seed, {}}, {});
  std::vector<Row> rows;
  rows.reserve(problems.size());
  for (const std::string& flags : problems) {
    rows.push_back(measure(flags, options, machine, resources));
  }
  report(std::move(rows), machine);
}

}  // namespace
}  // namespace stencils::benchmarks

int main(int argc, char** argv) {
  try {
    stencils::benchmarks::run(stencils::harness::parse_command_line({argv, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench_choice: %s\n", error.what());
    return dynamic_cast<const stencils::InvalidArgument*>(&error) != nullptr ? 2 : 1;
  }
}
