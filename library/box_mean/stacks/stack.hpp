#pragma once

#include <cstdint>

#include "library/arithmetic.hpp"

namespace stencils::stacks {

/// Where a walk starts: the stack's row at which its image does, and the image's row.
struct Walk {
  int image_row;
  int top;

  [[nodiscard]] constexpr int row() const { return image_row + top; }
};

/// The rows of all images, divided into walks: a few rows of one image. A block makes one chunk of
/// walks after another.
struct Stack {
  int row_bytes;
  int height;
  int images;
  int radius_y;
  bool wraps;
  int walk_rows = 0;
  int walks_in_image = 0;
  /// (2^32 - 1) / `walks_in_image`.
  unsigned per_image = 0;
  int walks_in_chunk = 0;

  constexpr void set_walk_rows(int rows) {
    walk_rows = rows;
    walks_in_image = ceil_div(height, rows);
    per_image = ~0U / walks_in_image;
  }

  [[nodiscard]] constexpr int rows() const { return height * images; }
  [[nodiscard]] constexpr int walks() const { return walks_in_image * images; }
  [[nodiscard]] constexpr int chunks() const { return ceil_div(walks(), walks_in_chunk); }
  [[nodiscard]] constexpr int chunk_rows() const { return walks_in_chunk * walk_rows; }

  /// A `chunk`'s walk `index`. Those past the last start at the end of the stack.
  [[nodiscard]] constexpr Walk walk(unsigned chunk, unsigned index) const {
    const unsigned wanted = chunk * walks_in_chunk + index;
    const unsigned own = wanted < static_cast<unsigned>(walks()) ? wanted : walks();
    // Below 2^31 walks, the estimate is at most one too low.
    auto image = static_cast<unsigned>(std::uint64_t{own} * per_image >> 32);
    if (own - image * walks_in_image >= static_cast<unsigned>(walks_in_image)) ++image;
    return {static_cast<int>(image) * height,
            static_cast<int>(own - image * walks_in_image) * walk_rows};
  }
};

}  // namespace stencils::stacks
