#include "harness/records/outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "harness/image_file/image_file.hpp"
#include "harness/support/files.hpp"

namespace stencils::harness {
namespace {

std::string render(const Run& run, Format format) {
  if (format == Format::json) return to_json(run);
  return format == Format::csv ? to_csv(run) : to_table(run);
}

void write_error_map(const std::filesystem::path& path, const Run& run) {
  for (const Record& record : run.records) {
    const ErrorMap& map = record.outcome.error_map;
    if (map.pixels.empty()) continue;
    write_file(path,
               image_file::encode(path, {ElementType::u8, map.width, map.height, 3, map.pixels}));
    tell("'" + path.string() + "' shows the errors of " + record.subject.variant->name +
         ": orange is wrong, blue unwritten");
    return;
  }
  tell("'" + path.string() + "' is not written, as there are no wrong pixels to draw");
}

void write_output_image(const std::filesystem::path& path, const Run& run, int maxval) {
  if (run.records.empty() || run.records.front().outcome.output.empty()) {
    tell("'" + path.string() + "' is not written, as there is no verified result");
    return;
  }
  const Record& record = run.records.front();
  const Extent& extent = record.subject.problem->extent;
  write_file(path, image_file::encode(path, {extent.type, extent.width, extent.height,
                                             extent.channels, record.outcome.output, maxval}));
}

}  // namespace

void tell(std::string_view message) {
  write_all(STDERR_FILENO, "bench_stencils: " + std::string(message) + "\n");
}

void print(std::string_view text) {
  if (write_all(STDOUT_FILENO, text) || errno == EPIPE) return;
  throw InvalidArgument("cannot write standard output: " + std::generic_category().message(errno));
}

void check_outputs(const Options& options) {
  std::vector<std::filesystem::path> written;
  written.reserve(options.result_files.size());
  for (const ResultFile& file : options.result_files) written.push_back(file.path);
  if (options.output) written.push_back(*options.output);
  if (options.error_map) {
    image_file::check_can_encode(*options.error_map, ElementType::u8, 3);
    written.push_back(*options.error_map);
  }
  std::vector<std::filesystem::path> taken = options.kernels.files;
  if (options.input) taken.push_back(*options.input);
  for (const auto& path : written) {
    check_writable(path);
    if (std::ranges::any_of(taken, [&](const auto& other) { return is_same_file(path, other); })) {
      throw InvalidArgument("'" + path.string() + "' is named twice, and would be overwritten");
    }
    taken.push_back(path);
  }
}

bool write_outputs(const Run& run, int maxval) {
  bool all_written = true;
  const auto attempt = [&](const auto& write) {
    try {
      write();
    } catch (const InvalidArgument& error) {
      tell(error.what());
      all_written = false;
    }
  };
  const Options& options = run.options;
  for (const ResultFile& file : options.result_files) {
    attempt([&] { write_file(file.path, render(run, file.format)); });
  }
  if (options.output) attempt([&] { write_output_image(*options.output, run, maxval); });
  if (options.error_map) attempt([&] { write_error_map(*options.error_map, run); });
  attempt([&] { print(render(run, options.format)); });
  return all_written;
}

}  // namespace stencils::harness
