#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "tests/image_file/properties.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string violation =
      stencils::image_file::violated_property({reinterpret_cast<const char*>(data), size});
  if (!violation.empty()) throw std::logic_error(violation);
  return 0;
}
