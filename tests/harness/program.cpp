#include "tests/harness/program.hpp"

#include <regex.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace stencils::test {

std::vector<Json> Result::records() const {
  std::vector<Json> all = json.at("benchmarks");
  all.insert(all.end(), json.at("untimed").begin(), json.at("untimed").end());
  return all;
}

Json Result::of(const std::string& variant) const {
  for (const Json& record : records()) {
    if (record.at("variant") == variant) return record;
  }
  throw std::out_of_range("no record of " + variant + " in:\n" + out + err);
}

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

testing::AssertionResult matches(const std::string& text, const std::string& pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    return testing::AssertionFailure() << "bad pattern " << pattern;
  }
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return testing::AssertionResult(found) << '"' << text << "\" against " << pattern;
}

testing::AssertionResult each_mentions(const Lines& lines, const Lines& parts) {
  if (lines.size() != parts.size()) {
    return testing::AssertionFailure() << "the lines are " << testing::PrintToString(lines);
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (auto result = mentions(lines[i], parts[i]); !result) return result;
  }
  return testing::AssertionSuccess();
}

void Program::SetUp() {
  std::string name = testing::TempDir() + "stencils_harness.XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder = name;
}

void Program::TearDown() {
  std::filesystem::remove_all(folder);
}

Result Program::shell(const std::string& line) const {
  std::filesystem::remove(folder / "run.json");
  const std::string script = "cd '" + folder.string() + "'\n" +
                             "bench='" BENCH_STENCILS "' planted='" BENCH_PLANTED "'\n" +
                             "source='" SOURCE_DIR "'\n" + "export OMP_WAIT_POLICY=passive\n" +
                             (hides_gpu ? "export CUDA_VISIBLE_DEVICES=-1\n" : "") + "(" + line +
                             "\n) >stdout 2>stderr";
  const int status = std::system(script.c_str());
  Result result = {WEXITSTATUS(status), read("stdout"), read("stderr"), {}};
  if (exists(folder / "run.json")) result.json = Json::parse(read("run.json"));
  return result;
}

Result Program::bench(const std::string& flags) const {
  return shell("\"$bench\" --json run.json " + flags);
}

Result Program::planted(const std::string& flags) const {
  return shell("\"$planted\" --json run.json " + flags);
}

void Program::expect_refused(const std::string& flags, const std::string& cause) const {
  SCOPED_TRACE(flags);
  const Result result = bench(flags);
  EXPECT_EQ(result.code, 2);
  EXPECT_TRUE(each_mentions(lines_of(result.err), {cause}));
  EXPECT_EQ(result.out, "");
  EXPECT_TRUE(result.json.is_null());
}

std::string Program::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(folder / name, std::ios::binary).rdbuf();
  return content.str();
}

void Program::write(const std::string& name, const std::string& content) const {
  std::ofstream(folder / name, std::ios::binary) << content;
}

void GpuProgram::SetUp() {
  Program::SetUp();
  hides_gpu = false;
  const Result probe =
      bench("--variant cpu --type i32 --size 1 --operands 2 --benchmark_min_time=1x");
  if (probe.json.at("context").at("gpu").is_null()) GTEST_SKIP() << "there is no GPU";
}

}  // namespace stencils::test
