#pragma once

#include <string>
#include <string_view>

#include "harness/records/record.hpp"

namespace stencils::harness {

/// One line on standard error, under the program's name.
void tell(std::string_view message);

/// Writes to standard output. A reader that has left, as `head` does, is no error.
void print(std::string_view text);

/// Throws `InvalidArgument` if a file cannot be written, or would replace an input or another one.
void check_outputs(const Options& options);

/// Writes the files, and then standard output. One that fails is told of and does not stop the
/// others. Returns whether all were written. `maxval` is that of the input image, if any.
bool write_outputs(const Run& run, int maxval);

}  // namespace stencils::harness
