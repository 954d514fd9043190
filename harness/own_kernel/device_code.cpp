#include "harness/own_kernel/device_code.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "harness/own_kernel/formula.hpp"
#include "harness/own_kernel/source.hpp"
#include "harness/support/text.hpp"

namespace stencils::harness {
namespace {

constexpr std::size_t kNone = std::string::npos;

/// An error in the file itself, rather than in a header.
struct Complaint {
  int line = 0;
  std::string text;

  /// What it has in quotes after `lead`; empty if it says something else.
  [[nodiscard]] std::string quoted_after(const std::string& lead) const {
    const std::size_t at = text.find(lead + " \"");
    return at == kNone ? "" : split(text.substr(at), '"').at(1);
  }
};

std::vector<Complaint> complaints_in(const std::string& log, const std::filesystem::path& path) {
  const std::string prefix = path.string() + "(";
  std::vector<Complaint> complaints;
  for (const std::string& line : split(log, '\n')) {
    if (!line.starts_with(prefix)) continue;
    Complaint complaint;
    complaint.text = std::from_chars(&line[prefix.size()], &line[line.size()], complaint.line).ptr;
    if (complaint.text.starts_with("): error") || complaint.text.starts_with("): catastrophic")) {
      complaints.push_back(std::move(complaint));
    }
  }
  return complaints;
}

std::string without_line(const std::string& source, int number) {
  std::vector<std::string> lines = split(source, '\n');
  if (number >= 1 && number <= std::ssize(lines)) lines[number - 1].clear();
  return join(lines, "\n");
}

}  // namespace

Compiled compile_device_code(Compilation& compilation) {
  Compiled compiled = compile(compilation, "");
  if (compiled.succeeded) return compiled;

  const std::string file = compilation.path.string();
  std::vector<std::string> notes;
  if (words_in(compilation.source).contains("cudaMemcpyToSymbol")) {
    notes.push_back(file +
                    ": host code is not run, so what cudaMemcpyToSymbol would fill stays "
                    "zero; give it an initialiser");
  }
  // The compiler knows best what is host code: it is whatever it rejects and the kernels can spare.
  std::string source = without_host_functions(compilation.source);
  std::set<int> rejected;
  std::set<std::string> needed;
  while (true) {
    std::string next = without_host_declarations(source, rejected, needed);
    if (next == compilation.source && !rejected.empty()) {
      // Nothing more can go, so what is still undefined is needed: it comes back with its own
      // error.
      for (const Complaint& complaint : complaints_in(compiled.log, compilation.path)) {
        needed.insert(complaint.quoted_after("identifier"));
      }
      next = without_host_declarations(source, rejected, needed);
      if (next == compilation.source) break;
    }
    compilation.source = next;
    compiled = compile(compilation, "");
    const std::vector<Complaint> complaints = complaints_in(compiled.log, compilation.path);
    if (compiled.succeeded || complaints.empty()) break;
    for (const Complaint& complaint : complaints) {
      rejected.insert(complaint.line);
      const std::string header = complaint.quoted_after("cannot open source file");
      if (header.empty()) continue;
      source = without_line(source, complaint.line);
      notes.push_back(fmt::format("{}: {} is not found, and is left out", file, header));
    }
  }
  if (!compiled.log.empty()) notes.insert(notes.begin(), compiled.log);
  compiled.log = join(notes, "\n");
  return compiled;
}

}  // namespace stencils::harness
