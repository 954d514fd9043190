#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/messages.hpp"

namespace stencils::test {

using Json = nlohmann::json;
using Lines = std::vector<std::string>;

struct Result {
  int code = -1;
  std::string out;
  std::string err;
  /// What `--json` wrote, if it did.
  Json json;

  /// The timed records, then the others.
  [[nodiscard]] std::vector<Json> records() const;
  /// The first record of a variant.
  [[nodiscard]] Json of(const std::string& variant) const;
  [[nodiscard]] std::string reason_of(const std::string& variant) const {
    return of(variant).at("reason");
  }
};

Lines lines_of(const std::string& text);
/// Whether a POSIX extended regular expression matches somewhere in the text.
testing::AssertionResult matches(const std::string& text, const std::string& pattern);
/// Whether there is one line for each part, which holds it.
testing::AssertionResult each_mentions(const Lines& lines, const Lines& parts);

/// Runs the programs in a folder of the test's own, with any GPU hidden from them.
class Program : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// A line for `sh`, in which `$bench` and `$planted` are the programs.
  [[nodiscard]] Result shell(const std::string& line) const;
  /// `bench_stencils` or `bench_planted` with these flags and `--json`.
  [[nodiscard]] Result bench(const std::string& flags) const;
  [[nodiscard]] Result planted(const std::string& flags) const;
  /// Expects exit code 2, one line that holds `cause`, and no results.
  void expect_refused(const std::string& flags, const std::string& cause) const;

  [[nodiscard]] std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& content) const;

  std::filesystem::path folder;
  bool hides_gpu = true;
};

/// The same with the GPU in sight; skipped where there is none.
class GpuProgram : public Program {
 protected:
  void SetUp() override;
};

}  // namespace stencils::test
