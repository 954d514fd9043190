#pragma once

#include <algorithm>
#include <cstdint>

#include "library/box_mean/axis.hpp"
#include "library/box_mean/pixel_types.hpp"
#include "stencils/box_mean_options.hpp"
#include "stencils/image_view.hpp"

namespace stencils {

/// The images that one launch takes along its grid's z.
inline constexpr std::int64_t kImagesInLaunch = 65535;

/// How many images a job has, and the elements from each to the next. One image has strides of 0.
struct Batch {
  std::int64_t count = 1;
  std::int64_t in_stride = 0;
  std::int64_t out_stride = 0;
};

/// A copy of a job, or of a kernel's arguments, that starts at another `image` of its batch.
template <class Images>
constexpr Images at_image(Images images, std::int64_t image) {
  images.in.data += image * images.batch.in_stride;
  images.out.data += image * images.batch.out_stride;
  return images;
}

/// A call that has been validated and is not empty, as the tuned kernels take it.
template <class T>
struct Job {
  ImageView<const T> in;
  ImageView<T> out;
  Axis x;
  Axis y;
  Rounding rounding = Rounding::truncate;
  Batch batch;

  [[nodiscard]] constexpr std::int64_t largest_count() const {
    return x.largest_count() * y.largest_count();
  }

  [[nodiscard]] constexpr int images_in_launch() const {
    return static_cast<int>(std::min(batch.count, +kImagesInLaunch));
  }

  /// Whether the single-pass kernels' 32-bit positions and one-step borders cover it.
  [[nodiscard]] constexpr bool is_compact() const {
    return x.is_near() && y.is_near() && has_short_lines();
  }

  [[nodiscard]] constexpr bool has_short_lines() const {
    constexpr std::int64_t kLongestLine = std::int64_t{1} << 28;
    return in.row_elements() < kLongestLine && in.height < kLongestLine;
  }
};

template <class T>
constexpr Job<T> make_job(ImageBatch<const T> in, ImageBatch<T> out,
                          const BoxMeanOptions& options) {
  return {in.first,
          out.first,
          make_axis(in.first.width, options.radius.x, options.border),
          make_axis(in.first.height, options.radius.y, options.border),
          options.rounding,
          in.count == 1 ? Batch{} : Batch{in.count, in.stride, out.stride}};
}

/// Calls `run(part)` for parts of the job's batch that have at most `most` images.
template <class T, class Run>
void in_launches(const Job<T>& job, Run run, std::int64_t most = kImagesInLaunch) {
  for (std::int64_t image = 0; image < job.batch.count; image += most) {
    Job<T> part = at_image(job, image);
    part.batch.count = std::min(job.batch.count - image, most);
    run(part);
  }
}

/// Whether all rows follow each other with no gap, in `count` images that lie `stride` apart.
template <class T>
constexpr bool is_dense(ImageView<T> image, std::int64_t stride, std::int64_t count) {
  return image.pitch == image.row_elements() &&
         (count == 1 || stride == image.pitch * image.height);
}

/// Whether every row starts at a multiple of `bytes`, in images that lie `stride` apart.
template <class T>
bool rows_are_aligned(ImageView<T> image, std::int64_t stride, int bytes) {
  const std::int64_t pitch = image.height == 1 ? 0 : image.pitch;
  return (reinterpret_cast<std::uintptr_t>(image.data) | (pitch | stride) * sizeof(T)) % bytes == 0;
}

/// The same for both the input and the output.
template <class T>
bool rows_are_aligned(const Job<T>& job, int bytes) {
  return rows_are_aligned(job.in, job.batch.in_stride, bytes) &&
         rows_are_aligned(job.out, job.batch.out_stride, bytes);
}

/// Whether the input can be read in aligned packets of `bytes`, also where it wraps round.
template <class T>
bool packets_are_aligned(const Job<T>& job, int bytes) {
  return rows_are_aligned(job.in, job.batch.in_stride, bytes) &&
         (job.x.border != Border::wrap || job.in.row_elements() * sizeof(T) % bytes == 0);
}

}  // namespace stencils
