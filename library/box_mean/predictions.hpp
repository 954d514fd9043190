#pragma once

#include <cstdint>
#include <initializer_list>

#include "library/box_mean/axis.hpp"
#include "library/box_mean/bands/plan.hpp"
#include "library/box_mean/rings/plan.hpp"
#include "library/box_mean/stacks/plan.hpp"
#include "library/box_mean/sweep/plan.hpp"
#include "library/box_mean/terms.hpp"
#include "library/device/limits.hpp"

namespace stencils {

/// How long each kernel takes for one job, in microseconds, mostly to within a fifth.
/// GPUs differ here only in how many multiprocessors share the work.
struct Predictor {
  int element_bytes;
  bool is_float;
  int channels;
  Axis x;
  Axis y;
  std::int64_t images;
  /// Whether all rows start at whole vectors, and at whole packets of four elements.
  bool starts_vectors;
  bool starts_packets;
  DeviceLimits device;

  [[nodiscard]] double strips() const;
  [[nodiscard]] double tiles() const;
  [[nodiscard]] double stacks(const stacks::Plan& plan) const;
  [[nodiscard]] double rings(const rings::Plan& plan) const;
  [[nodiscard]] double sweep(const sweep::Plan& plan) const;
  [[nodiscard]] double bands(const bands::Plan& plan) const;
  [[nodiscard]] double two_pass() const;
  /// Times that the panels, and the kernels for larger windows, seldom beat by much.
  [[nodiscard]] double least_of_panels() const;
  [[nodiscard]] double least_with_a_plan() const;

  /// The blocks that the busiest multiprocessor gets, and the waves in which it holds them.
  struct Load {
    double blocks;
    double waves;
  };

  /// The time that a plan holds is that of one.
  [[nodiscard]] double launches() const;
  [[nodiscard]] Load load_of(int blocks_of_image, int resident) const;
  [[nodiscard]] double sum(std::initializer_list<Term> terms) const;
  /// In thousands for each multiprocessor, over all images.
  [[nodiscard]] double share_of(std::int64_t columns, std::int64_t rows) const;
  [[nodiscard]] std::int64_t row_elements() const { return x.size * channels; }
};

}  // namespace stencils
