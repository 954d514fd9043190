#include "harness/timing/google_benchmark.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <exception>
#include <sstream>

#include "harness/support/text.hpp"
#include "stencils/error.hpp"

namespace stencils::harness {
namespace {

/// Keeps the times and the library's complaints, and prints nothing.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  Collector() {
    SetOutputStream(&messages);
    SetErrorStream(&messages);
  }

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration)
        microseconds.push_back(run.real_accumulated_time * 1e6);
    }
  }

  std::ostringstream messages;
  std::vector<double> microseconds;
};

/// Forgets earlier registrations, and whatever the library's BENCHMARK_* variables have set.
void start_afresh() {
  static std::array<std::string, 7> flags = {"bench_stencils",
                                             "--benchmark_list_tests=false",
                                             "--benchmark_out=",
                                             "--benchmark_repetitions=1",
                                             "--benchmark_min_warmup_time=0",
                                             "--benchmark_report_aggregates_only=false",
                                             "--benchmark_display_aggregates_only=false"};
  std::vector<char*> arguments;
  arguments.reserve(flags.size() + 1);
  for (std::string& flag : flags) arguments.push_back(flag.data());
  arguments.push_back(nullptr);
  int count = flags.size();
  benchmark::Initialize(&count, arguments.data());
  benchmark::ClearRegisteredBenchmarks();
}

}  // namespace

std::vector<bool> match_filter(const std::vector<std::string>& names, const std::string& filter) {
  std::vector<bool> matched(names.size(), filter.empty());
  if (filter.empty()) return matched;
  // Plain registrations, since a timed one has "/manual_time" and more appended to its name.
  start_afresh();
  for (std::size_t i = 0; i < names.size(); ++i) {
    benchmark::RegisterBenchmark(names[i].c_str(), [&matched, i](benchmark::State& state) {
      matched[i] = true;
      state.SkipWithError("selected");
    });
  }
  Collector collector;
  if (benchmark::RunSpecifiedBenchmarks(&collector, filter) > 0) return matched;
  const std::string complaint = split(collector.messages.str(), '\n').front();
  throw InvalidArgument("--benchmark_filter " + shell_quoted(filter) +
                        (complaint.starts_with("Could not compile")
                             ? " is not a valid regular expression"
                             : " matches no case; their names are like " + names.front()));
}

std::vector<double> repeat(int repetitions, const std::function<double()>& measure) {
  // The library aborts when only some repetitions report an error, so it is told of none.
  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        if (!failure) state.SetIterationTime(measure() / 1e6);
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };
  start_afresh();
  // One iteration is a whole series of samples: left to choose, the library has no cap on time.
  benchmark::RegisterBenchmark("case", body)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(repetitions);
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, ".");
  if (failure) std::rethrow_exception(failure);
  return collector.microseconds;
}

}  // namespace stencils::harness
