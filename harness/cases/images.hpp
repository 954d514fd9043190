#pragma once

#include <vector>

#include "harness/cases/case.hpp"
#include "harness/image_file/image_file.hpp"

// `--input` and `--output`.
namespace stencils::harness {

/// Sets the type, size and channels from the image, and throws `InvalidArgument` if flags differ.
void adopt_image(const image_file::Image& image, Selection& selection);

/// Throws `InvalidArgument` unless there is one case, and `path` names a format for its result.
void check_output_image(const std::filesystem::path& path, const std::vector<Case>& cases);

}  // namespace stencils::harness
