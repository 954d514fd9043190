#include "harness/records/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/support/lists.hpp"
#include "harness/support/text.hpp"

namespace stencils::harness {
namespace {

constexpr std::size_t kIndent = 4;

using Group = std::vector<const Record*>;

/// The records for which `key_of` gives a key, by that key.
template <class KeyOf>
std::map<std::string, Group> group_by(const Run& run, KeyOf key_of) {
  std::map<std::string, Group> groups;
  for (const Record& record : run.records) {
    if (const std::string key = key_of(record); !key.empty()) groups[key].push_back(&record);
  }
  return groups;
}

std::string paragraph(const std::string& text) {
  return wrapped(text, kIndent, kTableWidth);
}

/// Where the flag after `start` begins. Inside quotes, a break would become part of the word.
std::size_t next_flag(const std::string& command, std::size_t start) {
  bool quoted = false;
  for (std::size_t at = start; at < command.size(); ++at) {
    if (at > start && !quoted && command.compare(at, 3, " --") == 0) return at;
    if (!quoted && command[at] == '\\') {
      ++at;
    } else if (command[at] == '\'') {
      quoted = !quoted;
    }
  }
  return command.size();
}

/// Broken before flags, with the backslashes that let it be pasted.
std::string wrapped_command(const std::string& command) {
  std::string text;
  std::string line = std::string(kIndent, ' ');
  for (std::size_t start = 0; start < command.size();) {
    const std::size_t end = next_flag(command, start);
    if (start > 0 && line.size() + end - start + 2 > kTableWidth) {
      text += line + " \\\n";
      line = std::string(kIndent + 1, ' ');
    }
    line += command.substr(start, end - start);
    start = end;
  }
  return text + line + "\n";
}

std::string cases_of(const Group& group) {
  std::vector<std::string> names;
  for (const Record* record : group) add_once(names, record->subject.variant->name);
  return fmt::format("{} of {}", count_text(std::ssize(group), "case"), join(names, ", "));
}

std::string skips_of(const Run& run) {
  std::string text;
  const auto groups = group_by(run, [](const Record& record) {
    const Outcome& outcome = record.outcome;
    if (outcome.status != Status::skipped) return std::string();
    return outcome.summary.empty() ? outcome.reason : outcome.summary;
  });
  for (const auto& [reason, group] : groups) {
    text += paragraph(fmt::format("  {}: {}", cases_of(group), reason));
    const Record& example = *group.back();
    if (example.outcome.summary.empty()) continue;
    text += paragraph(fmt::format("    {}{}: {}", group.size() > 1 ? "such as " : "",
                                  example.subject.name, example.outcome.reason));
  }
  return text.empty() ? "" : "\nSkipped\n" + text;
}

std::string disturbances_of(const Run& run) {
  std::string text;
  for (const auto& [cause, group] :
       group_by(run, [](const Record& record) { return record.outcome.samples.disturbed; })) {
    text += paragraph(fmt::format("  {}: {}", cases_of(group), cause));
  }
  return text.empty() ? "" : "\nDisturbed\n" + text;
}

/// One paragraph for each variant and type that went wrong: the first case stands for the rest.
std::string faults_of(const Run& run) {
  const auto groups = group_by(run, [](const Record& record) {
    const Status status = record.outcome.status;
    if (status != Status::wrong && status != Status::failed) return std::string();
    const Case& c = record.subject;
    return join(
        {c.workload->name, variant_label(c), name_of(c.problem->extent.type), name_of(status)},
        "/");
  });
  std::string text;
  for (const auto& [key, group] : groups) {
    const Record& first = *group.front();
    const auto others = std::ssize(group) - 1;
    text += "\n" +
            paragraph(fmt::format(
                "{} {}{}", first.outcome.status == Status::wrong ? "WRONG" : "FAILED",
                first.subject.name, others == 0 ? "" : " and " + count_text(others, "more case")));
    text += paragraph("  " + first.outcome.reason);
    for (const std::string& line : first.outcome.explanation) text += paragraph("  " + line);
    text += "  reproduce:\n" + wrapped_command(first.outcome.reproduce);
  }
  return text;
}

std::string counts_of(const Run& run) {
  std::vector<std::string> counts;
  for (const Status status : {Status::ok, Status::wrong, Status::failed, Status::skipped}) {
    const auto count = std::ranges::count_if(
        run.records, [&](const Record& record) { return record.outcome.status == status; });
    counts.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  return fmt::format("\n{}: {}{}\n", count_text(std::ssize(run.records), "case"),
                     join(counts, ", "), run.interrupted ? "; interrupted before the rest" : "");
}

}  // namespace

std::string variant_label(const Case& c) {
  const bool is_usual = !c.block || c.block == c.variant->block;
  return c.variant->name + (is_usual ? "" : " " + block_text(*c.block));
}

std::string summary_of(const Run& run) {
  return skips_of(run) + disturbances_of(run) + faults_of(run) + counts_of(run);
}

std::string list_of_variants(const std::vector<Scope>& scopes) {
  std::string text;
  for (const Scope& scope : scopes) {
    text += (text.empty() ? "" : "\n") + scope.workload->name + "\n";
    for (const VariantInfo& variant : scope.variants) {
      std::vector<std::string> facts = {variant.supports};
      if (variant.block) facts.push_back("--block " + block_text(*variant.block));
      if (variant.peer) facts.emplace_back("peer");
      if (!variant.robust) facts.emplace_back("not robust");
      if (variant.unavailable) facts = {"unavailable: " + *variant.unavailable};
      text += fmt::format("  {:14} {}  {} [{}]\n", variant.name, name_of(variant.processor),
                          variant.summary, join(facts, "; "));
    }
  }
  return text;
}

}  // namespace stencils::harness
