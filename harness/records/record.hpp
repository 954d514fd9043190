#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "harness/cases/case.hpp"
#include "harness/cases/outcome.hpp"
#include "harness/machine/machine.hpp"
#include "harness/records/cell.hpp"

namespace stencils::harness {

// clang-format off
inline constexpr std::array kColumns = {
    "name", "workload", "variant", "type", "shape", "radius", "border", "cache", "status", "reason",
    "samples", "median_us", "noise_percent", "gb_per_s", "percent_of_copy", "max_error", "channels",
    "rounding", "operands", "block", "q1_us", "q3_us", "copy_us", "bytes", "scratch_bytes",
    "processor", "peer", "shared_memory", "robust", "disturbed", "device", "l2_bytes"};
// clang-format on

struct Record {
  Case subject;
  Outcome outcome;
  /// One for each of `kColumns`.
  Cells cells;

  [[nodiscard]] bool is_timed() const { return !outcome.samples.microseconds.empty(); }
  /// For a column that holds a `double` in this record.
  [[nodiscard]] double number(const char* column) const {
    return std::get<double>(cells.at(column));
  }
};

Record make_record(Case subject, Outcome outcome, const Machine& machine);

/// All that the writers know.
struct Run {
  const Options& options;
  const Machine& machine;
  std::string date;
  bool interrupted = false;
  std::vector<Record> records;
};

std::string to_table(const Run& run);
std::string to_json(const Run& run);
std::string to_csv(const Run& run);

}  // namespace stencils::harness
