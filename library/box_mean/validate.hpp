#pragma once

#include "stencils/box_mean_options.hpp"
#include "stencils/image_view.hpp"

namespace stencils {

/// Throws `InvalidArgument`, with the cause, unless this is a shape and options that have a mean.
/// The view's pointer and pitch play no part. Defined for `u8`, `u16` and `f32`.
template <class T>
void validate_problem(ImageView<const T> in, const BoxMeanOptions& options);

/// The same for a whole call, pointers and pitches included.
template <class T>
void validate(ImageView<const T> in, ImageView<T> out, const BoxMeanOptions& options);

template <class T>
constexpr bool is_empty(ImageView<T> image) {
  return image.width == 0 || image.height == 0;
}

}  // namespace stencils
