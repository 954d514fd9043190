// Which strip kernels exist, and which one a job gets.
#pragma once

#include <algorithm>
#include <utility>

#include "library/box_mean/strips/kernel.cuh"
#include "library/box_mean/strips/strips.hpp"

namespace stencils::strips {

template <class Shape, class T>
void run_shape(const Job<T>& job, Stream stream) {
  if constexpr (kIsFloat<T>) {
    constexpr int kRows = Shape::kRadius <= 2 ? 4 : 8;
    launch_strips<Shape, kRows>(job, kRows, stream);
  } else {
    launch_strips<Shape, 4>(job, Shape::kRadius <= 2 ? 8 : 32, stream);
  }
}

/// Steps through the channels and the radii until they are the job's.
template <int kChannels = 1, int kRadius = 1, class T>
void dispatch(const Job<T>& job, Stream stream) {
  if (job.in.channels != kChannels) {
    if constexpr (kRadius == 1 && kChannels < kMaxChannels) dispatch<kChannels + 1>(job, stream);
  } else if (job.x.radius != kRadius) {
    if constexpr (kRadius < largest_radius(kChannels))
      dispatch<kChannels, kRadius + 1>(job, stream);
  } else if (rows_are_aligned(job.in, kVectorBytes) && rows_are_aligned(job.out, kVectorBytes)) {
    run_shape<Shape<T, kRadius, kChannels, true>>(job, stream);
  } else {
    run_shape<Shape<T, kRadius, kChannels, false>>(job, stream);
  }
}

}  // namespace stencils::strips
