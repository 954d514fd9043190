#include "harness/records/record.hpp"

#include <cmath>

#include "harness/support/text.hpp"
#include "harness/timing/statistics.hpp"

namespace stencils::harness {
namespace {

void add_subject(const Case& c, Cells& cells) {
  cells["name"] = c.name;
  cells["workload"] = c.workload->name;
  cells["variant"] = c.variant->name;
  cells["type"] = name_of(c.problem->extent.type);
  cells["cache"] = name_of(c.cache);
  cells["bytes"] = static_cast<std::int64_t>(c.problem->bytes_moved());
  cells["processor"] = name_of(c.variant->processor);
  cells["peer"] = c.variant->peer;
  cells["shared_memory"] = c.variant->shared_memory;
  if (c.block) cells["block"] = block_text(*c.block);
}

void add_verdict(const Outcome& outcome, Cells& cells) {
  cells["status"] = name_of(outcome.status);
  std::vector<std::string> reasons = outcome.explanation;
  reasons.insert(reasons.begin(), outcome.reason);
  if (!outcome.reproduce.empty()) reasons.push_back("reproduce: " + outcome.reproduce);
  if (outcome.status != Status::ok) cells["reason"] = join(reasons, "; ");
  if (outcome.max_error && std::isfinite(*outcome.max_error)) {
    cells["max_error"] = *outcome.max_error;
  }
  if (outcome.scratch_bytes) {
    cells["scratch_bytes"] = static_cast<std::int64_t>(*outcome.scratch_bytes);
  }
  if (outcome.robust) cells["robust"] = *outcome.robust;
}

void add_times(const Outcome& outcome, std::size_t bytes, Cells& cells) {
  const Samples& samples = outcome.samples;
  if (samples.microseconds.empty() || !outcome.copy_microseconds) return;
  const auto [q1, median, q3] = quartiles_of(samples.microseconds);
  cells["samples"] = static_cast<std::int64_t>(samples.microseconds.size());
  cells["median_us"] = median;
  cells["q1_us"] = q1;
  cells["q3_us"] = q3;
  cells["noise_percent"] = 100 * (q3 - q1) / median;
  cells["gb_per_s"] = static_cast<double>(bytes) / median / 1e3;
  cells["copy_us"] = *outcome.copy_microseconds;
  cells["percent_of_copy"] = 100 * *outcome.copy_microseconds / median;
  if (!samples.disturbed.empty()) cells["disturbed"] = samples.disturbed;
}

}  // namespace

Record make_record(Case subject, Outcome outcome, const Machine& machine) {
  Cells cells = subject.problem->columns;
  for (const char* column : kColumns) cells.try_emplace(column);
  add_subject(subject, cells);
  add_verdict(outcome, cells);
  add_times(outcome, subject.problem->bytes_moved(), cells);
  cells["device"] = machine.has_gpu() ? machine.gpu.name : machine.cpu;
  if (machine.has_gpu()) cells["l2_bytes"] = machine.gpu.l2_bytes;
  return {std::move(subject), std::move(outcome), std::move(cells)};
}

}  // namespace stencils::harness
