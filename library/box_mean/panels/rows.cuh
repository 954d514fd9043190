// From the tile to the means. A thread makes a segment of a line, one run after another. If that
// meets an end of the row, it first writes the border into the line.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/overflow.cuh"
#include "library/box_mean/panels/border.cuh"
#include "library/box_mean/panels/panel.cuh"
#include "library/box_mean/panels/run_divisors.cuh"
#include "library/box_mean/panels/run_sums.cuh"
#include "library/box_mean/panels/writer.cuh"

namespace stencils::panels {

/// A thread's segments, which lie below each other, and alike in every panel.
template <class Format>
class Segments {
  using T = typename Format::Pixel;
  using Sum = NarrowSum<T>;
  static constexpr int kOwnChannels = Format::kOwnChannels;

 public:
  __device__ __forceinline__ explicit Segments(const Arguments<T>& a) : a_(a) {
    const Plan& plan = a.plan;
    const unsigned sharing = Format::channels(a) / kOwnChannels;
    const unsigned segment = threadIdx.x / sharing / plan.rows_in_turn;
    channel_ = static_cast<int>(threadIdx.x % sharing);
    row_ = unhoistable(static_cast<int>(threadIdx.x / sharing % plan.rows_in_turn));
    first_ = unhoistable(static_cast<int>(segment) * plan.segment_pixels);
  }

  __device__ __forceinline__ void make(const Extent panel, const Target& target) const {
    const Layout& layout = a_.plan.layout;
    const int channels = Format::channels(a_);
    // Less than a run goes to the segment before, so that only one needs the border.
    const int rest = panel.pixels - first_;
    if (first_ != 0 && rest < kRun) return;
    const int pixels = rest < a_.plan.segment_pixels + kRun ? rest : a_.plan.segment_pixels;
    const int x = panel.left + first_;
    const int first_columns =
        shared_address(layout.tile + channel_ * layout.tile_pitch + first_ * kColumnBytes);
    const int first_mean = target.place + (first_ * channels + channel_) * int{sizeof(T)};
    with_radius(a_.x.radius, [&](auto radius) {
#pragma unroll 1
      for (int row = row_; row < panel.rows; row += a_.plan.rows_in_turn) {
        const int columns = first_columns + row * layout.tile_row_pitch;
        const int means = first_mean + row * layout.means.pitch;
        const auto [image, down] = a_.rows.split(row);
#pragma unroll 1
        for (int j = 0; a_.writes_border && j < kOwnChannels; ++j) {
          write_border<radius()>(a_, columns + j * layout.tile_pitch, x, pixels);
        }
        const Watch watch = make_runs<radius()>(columns, means, x, panel.top + down, pixels);
        if constexpr (kCanOverflow<T>) {
          if (watch.is_alarmed()) mend(means, target.image + image, x, panel.top + down, pixels);
        }
      }
    });
  }

 private:
  static constexpr int kColumnBytes = sizeof(Column<T>);

  template <int kRadius>
  [[nodiscard]] __device__ __forceinline__ Watch make_runs(int columns, int means, int x, int y,
                                                           int pixels) const {
    DivisorsOfRuns<Format> divisors(a_, x, y);
    Writer<Format> writer(shared_address(means), Format::channels(a_));
    RunSums<Format, kRadius> windows[kOwnChannels];
#pragma unroll
    for (int j = 0; j < kOwnChannels; ++j)
      windows[j].start(columns + j * a_.plan.layout.tile_pitch);
    Watch watch;
    Sum run[kRun * kOwnChannels];
    const auto make_run = [&](int count, bool folds = false) {
#pragma unroll
      for (int j = 0; j < kOwnChannels; ++j) {
        Sum sums[kRun];
        windows[j].advance();
        if (folds) windows[j].fold(a_.border);
        windows[j].sum(sums);
        divisors.divide(sums);
#pragma unroll
        for (int i = 0; i < kRun; ++i) run[i * kOwnChannels + j] = sums[i];
      }
      if constexpr (kCanOverflow<T>) {
#pragma unroll
        for (int i = 0; i < count; ++i) watch.see(run[i]);
      }
    };
    // The first run and the last are written out, which leaves the loop little but the sums.
    make_run(kRun, a_.folds && x == 0);
    if (pixels <= kRun) {
      writer.put_only(run, pixels);
      return watch;
    }
    writer.template put<true>(run);
    divisors.leave_first(x);
    const int end = x + pixels;
#pragma unroll 1
    for (x += kRun; x < end - kRun; x += kRun) {
      divisors.enter(x);
      make_run(kRun);
      writer.template put<false>(run);
    }
    divisors.enter(x);
    if (end - x <= kRun / 2) {
      make_run(kRun / 2);
      writer.template finish<kRun / 2>(run, end - x);
    } else {
      make_run(kRun);
      writer.template finish<kRun>(run, end - x);
    }
    return watch;
  }

  __device__ __forceinline__ void mend(int means, int index, int x, int y, int pixels) const {
    keep_order();
    ImageView<const T> image = a_.in;
    image.data += index * a_.batch.in_stride;
#pragma unroll 1
    for (int i = 0; i < pixels; ++i) {
      mend_mean(in_shared<T>(means) + i * image.channels, image, a_.x, a_.y,
                (x + i) * image.channels + channel_, y);
    }
  }

  const Arguments<T>& a_;
  int channel_ = 0;
  /// In the panel: the first segment's row, and the first pixel of each.
  int row_ = 0;
  int first_ = 0;
};

}  // namespace stencils::panels
