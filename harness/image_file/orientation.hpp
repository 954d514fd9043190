#pragma once

#include <string_view>

#include "harness/image_file/image_file.hpp"

namespace stencils::image_file {

/// Exif's code for pixels that are stored as they are meant to be seen.
inline constexpr int kUpright = 1;

/// The orientation, 1 to 8, in a JPEG's APP1 segment. Like viewers, it takes a segment that is not
/// Exif, has no such tag or is damaged to mean upright.
int exif_orientation(std::string_view segment);

/// The image as a viewer shows it.
Image turn_upright(const Image& stored, int orientation);

}  // namespace stencils::image_file
