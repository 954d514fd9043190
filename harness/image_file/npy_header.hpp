#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace stencils::image_file {

struct NpyHeader {
  /// NumPy's name for the element type, such as `<f4`.
  std::string_view descr;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
  /// The rest of the file.
  std::string_view data;
};

/// Parses the preamble and the Python dictionary at the start of a .npy file.
NpyHeader parse_npy_header(std::string_view file);

}  // namespace stencils::image_file
