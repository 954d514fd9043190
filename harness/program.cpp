#include "harness/program.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>

#include "harness/cases/images.hpp"
#include "harness/cases/plan.hpp"
#include "harness/own_kernel/enter.hpp"
#include "harness/records/outputs.hpp"
#include "harness/records/summary.hpp"
#include "harness/worker/child_process.hpp"
#include "harness/worker/supervisor.hpp"

namespace stencils::harness {
namespace {

constexpr int kAllRight = 0;
constexpr int kWrongOrFailed = 1;
constexpr int kBadUsage = 2;
constexpr int kInterrupted = 128;  // plus the signal's number, as shells report it

std::string current_date() {
  const std::time_t now = std::time(nullptr);
  std::tm parts = {};
  std::array<char, 32> text = {};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S+00:00", gmtime_r(&now, &parts));
  return text.data();
}

image_file::Image load_input(Options& options) {
  if (!options.input) return {};
  image_file::Loaded loaded = image_file::read(*options.input);
  for (const std::string& notice : loaded.notices) tell(notice);
  adopt_image(loaded.image, options.selection);
  return std::move(loaded.image);
}

int exit_code_of(const Run& run) {
  const auto any_is = [&](Status status) {
    return std::ranges::any_of(
        run.records, [&](const Record& record) { return record.outcome.status == status; });
  };
  if (run.interrupted) return kInterrupted + interrupt_signal();
  if (any_is(Status::wrong) || any_is(Status::failed)) return kWrongOrFailed;
  if (any_is(Status::ok)) return kAllRight;
  const Record& first = run.records.front();
  tell("nothing selected can run here; " + first.subject.name + ": " + first.outcome.reason);
  return kBadUsage;
}

int run_and_write(std::vector<Case> cases, const Options& options, const Machine& machine,
                  const image_file::Image& image) {
  Run run = {options, machine, current_date(), false, {}};
  catch_interrupts();
  std::vector<Outcome> outcomes = run_cases(cases, options, {options.seed, image.pixels});
  run.interrupted = outcomes.size() < cases.size();
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    run.records.push_back(make_record(std::move(cases[i]), std::move(outcomes[i]), machine));
  }
  return write_outputs(run, image.maxval) ? exit_code_of(run) : kBadUsage;
}

int run_options(Options options) {
  const image_file::Image image = load_input(options);
  check_outputs(options);
  const Machine machine = probe_machine(options.device);
  if (!options.kernels.files.empty()) enter_own_kernels(options, machine);
  const std::vector<Scope> scopes = select_scopes(options);
  if (options.list_variants) {
    print(list_of_variants(scopes));
    return kAllRight;
  }
  std::vector<Case> cases = plan_cases(scopes, options, machine);
  if (options.list_cases) {
    for (const Case& c : cases) print(c.name + "\n");
    return kAllRight;
  }
  const bool wants_gpu = std::ranges::any_of(
      cases, [](const Case& c) { return c.variant->processor == Processor::gpu; });
  cases = keep_runnable(std::move(cases), options, machine);
  if (options.output) check_output_image(*options.output, cases);
  if (wants_gpu && !machine.has_gpu()) {
    tell("no GPU (" + machine.why_no_gpu + "), so only the CPU variants run");
  }
  return run_and_write(std::move(cases), options, machine, image);
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  std::signal(SIGPIPE, SIG_IGN);
  // Inherited as ignored, it would hide how a worker ended.
  std::signal(SIGCHLD, SIG_DFL);
  try {
    const std::optional<Options> options = parse_command_line(argc, argv);
    return options ? run_options(*options) : kAllRight;
  } catch (const std::exception& error) {
    tell(error.what());
    return kBadUsage;
  }
}

}  // namespace stencils::harness
