#pragma once

#include <cstddef>
#include <cstdint>

namespace stencils {

/// The caller's scratch memory may start anywhere. A kernel asks for this much more than it uses.
inline constexpr int kScratchAlignment = 128;

inline std::byte* align_scratch(std::byte* scratch) {
  return scratch + -reinterpret_cast<std::uintptr_t>(scratch) % kScratchAlignment;
}

}  // namespace stencils
