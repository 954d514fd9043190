// Small windows on images that are mostly edge: narrow ones, flat ones, lines and small ones.
//
// The other kernels make the inside fast and the edge slow. Here all threads are alike: each has 4
// elements of 8 rows and takes every position through the border. A block packs as many such groups
// of rows as fit, from one image or from several.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "library/box_mean/job.hpp"
#include "stencils/stream.hpp"

namespace stencils::tiles {

/// A thread's rows, and its elements of each.
inline constexpr int kRows = 8;
inline constexpr int kPacket = 4;
inline constexpr int kMostThreads = 256;
inline constexpr int kBlockElements = kMostThreads * kPacket;
/// In elements. Beyond it, most of a block would be halo.
inline constexpr int kLongestReach = 256;
/// The highest image that a window may span into a repeating border.
inline constexpr int kMostWeightedRows = 2 * kRows;

/// The most elements that a block makes of a row that it cannot hold whole. A short piece lets
/// several of the `groups` of rows share the block's tables, and their rows in L1.
constexpr int longest_piece(int halo, std::int64_t groups) {
  constexpr int kLeastPerHalo = 32;
  int loaded = kBlockElements / 4;
  while (loaded < kBlockElements &&
         (loaded * groups < kBlockElements || loaded < kLeastPerHalo * halo)) {
    loaded *= 2;
  }
  return loaded - 2 * halo;
}

template <class T>
constexpr bool takes(const Job<T>& job) {
  // A window's columns and rows are added two by two, which keeps a float within 1e-5 this far.
  constexpr int kMostRadii = 128;
  // The sums of `u16` have 30 bits.
  constexpr std::int64_t kMostPixels = sizeof(T) == 1 ? kMostPixelsInByteMean : 16383;
  // A packet's columns of bytes are added in 16 bits.
  const bool packs = kPacket * job.y.full_count() * 255 <= 0xffff;
  const std::int64_t across = job.x.uncut().radius;
  const std::int64_t down = job.y.uncut().radius;
  const bool has_weights = job.y.size > 1 && job.y.size <= kMostWeightedRows && down < kMostRadii;
  // Positions count elements, and a border doubles them.
  const bool fits = job.in.row_elements() < 1 << 30 && job.in.height < 1 << 28;
  return fits && (job.x.is_near() || job.x.size > 1) && (job.y.is_near() || has_weights) &&
         across + down <= kMostRadii && (sizeof(T) > 1 || packs) &&
         across * job.in.channels <= kLongestReach &&
         job.x.full_count() * job.y.full_count() <= kMostPixels &&
         std::max(job.batch.count * job.in.height, job.in.pitch * int{sizeof(T)}) < std::int64_t{1}
                                                                                        << 31;
}

/// A dense column as a line, and a batch of lines as the rows of one image.
template <class T>
constexpr Job<T> laid_in_rows(Job<T> job) {
  if (job.in.width == 1 && job.in.pitch == job.in.channels && job.out.pitch == job.in.channels) {
    std::swap(job.x, job.y);
    job.in.width = job.out.width = job.x.size;
    job.in.height = job.out.height = 1;
  }
  if (job.in.height == 1 && job.batch.count > 1) {
    job.y.size = job.in.height = job.out.height = job.batch.count;
    job.in.pitch = job.batch.in_stride;
    job.out.pitch = job.batch.out_stride;
    job.batch = {};
  }
  return job;
}

/// Whether an image is one line, and so long that folding it into rows is worth two more launches.
constexpr bool is_folded(std::int64_t row_elements, std::int64_t rows) {
  return rows == 1 && row_elements >= std::int64_t{1} << 19;
}

template <class T>
void run(const Job<T>& job, Stream stream);

}  // namespace stencils::tiles
