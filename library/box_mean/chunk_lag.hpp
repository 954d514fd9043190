#pragma once

namespace stencils {

/// For any radius, windows are made a chunk at a time, from a chunk of values that enter them and
/// one of values that leave them. This is how far the leaving chunk lies behind the entering one.
template <class Index>
constexpr Index chunk_lag(Index radius, int chunk) {
  return 2 * radius > chunk ? 2 * radius : chunk;
}

}  // namespace stencils
