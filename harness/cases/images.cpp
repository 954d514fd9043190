#include "harness/cases/images.hpp"

#include <fmt/format.h>

#include "harness/support/text.hpp"

namespace stencils::harness {
namespace {

template <class Value>
void adopt(std::vector<Value>& chosen, const Value& value, const char* flag,
           const std::string& text) {
  if (!chosen.empty() && chosen != std::vector<Value>{value}) {
    throw InvalidArgument(
        fmt::format("{} differs from the --input file's, which is {}; leave it out", flag, text));
  }
  chosen = {value};
}

}  // namespace

void adopt_image(const image_file::Image& image, Selection& selection) {
  const Shape size = {image.width, image.height};
  adopt(selection.types, image.type, "--type", name_of(image.type));
  adopt(selection.sizes, size, "--size", shape_text(size));
  adopt(selection.channels, image.channels, "--channels", std::to_string(image.channels));
  if (!selection.operands.empty()) throw InvalidArgument("--input is one image; drop --operands");
  if (selection.workloads.size() > 1) throw InvalidArgument("--input is for box_mean alone");
}

void check_output_image(const std::filesystem::path& path, const std::vector<Case>& cases) {
  if (cases.size() != 1) {
    throw InvalidArgument(
        fmt::format("--output takes one case, but {} are selected, such as {} and {}; give one "
                    "--variant, one --radius and so on",
                    cases.size(), cases.front().name, cases.back().name));
  }
  const Extent& extent = cases.front().problem->extent;
  image_file::check_can_encode(path, extent.type, extent.channels);
}

}  // namespace stencils::harness
