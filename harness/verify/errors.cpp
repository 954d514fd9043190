#include "harness/verify/errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/support/text.hpp"
#include "library/arithmetic.hpp"

namespace stencils::harness {
namespace {

// A map is enlarged towards the first size, or shrunk to the second.
constexpr std::int64_t kSmallestMap = 512;
constexpr std::int64_t kLargestMap = 2048;
// By `Mark`: grey, blue and vermilion, which the colour-blind tell apart.
constexpr std::array<std::array<int, 3>, 3> kColours = {
    {{235, 235, 235}, {0, 114, 178}, {213, 94, 0}}};

std::string position_text(const Problem& problem, std::int64_t index) {
  const int channels = problem.extent.channels;
  std::vector<std::string> parts;
  std::int64_t rest = index / channels;
  for (std::size_t i = 0; i < problem.shape.size(); ++i) {
    const std::string axis = i < 3 ? std::string(1, "xyz"[i]) : fmt::format("axis{}", i + 1);
    parts.push_back(fmt::format("{}={}", axis, rest % problem.shape[i]));
    rest /= problem.shape[i];
  }
  if (channels > 1) parts.push_back(fmt::format("channel={}", index % channels));
  return join(parts, " ");
}

std::string range_text(const char* noun, std::int64_t first, std::int64_t last) {
  if (first == last) return fmt::format("{} {}", noun, first);
  return fmt::format("{}s {} to {}", noun, first, last);
}

/// Where a coordinate lies along one direction.
struct Zone {
  bool at_start;
  bool at_end;
  bool at_seam;
  bool in_last_tile;

  Zone(std::int64_t position, std::int64_t size, std::int64_t reach, std::int64_t tile)
      : at_start(position < reach),
        at_end(size - 1 - position < reach),
        at_seam(tile > 1 && (position % tile < reach || tile - 1 - position % tile < reach)),
        in_last_tile(position >= size / tile * tile) {}

  [[nodiscard]] bool at_edge() const { return at_start || at_end; }
};

/// A part of the image, and whether it accounts for the errors.
struct Region {
  const char* name;
  bool (*holds)(const Zone& x, const Zone& y);
  bool needs_edges = true;
  std::int64_t pixels = 0;
  std::int64_t errors = 0;
};

/// The more specific first.
std::vector<Region> regions() {
  using Z = const Zone&;
  return {
      {"in the corners", [](Z x, Z y) { return x.at_edge() && y.at_edge(); }},
      {"along the left edge", [](Z x, Z) { return x.at_start; }},
      {"along the right edge", [](Z x, Z) { return x.at_end; }},
      {"along the top edge", [](Z, Z y) { return y.at_start; }},
      {"along the bottom edge", [](Z, Z y) { return y.at_end; }},
      {"along the left and right edges", [](Z x, Z) { return x.at_edge(); }},
      {"along the top and bottom edges", [](Z, Z y) { return y.at_edge(); }},
      {"along the top and left edges", [](Z x, Z y) { return x.at_start || y.at_start; }},
      {"along the bottom and right edges", [](Z x, Z y) { return x.at_end || y.at_end; }},
      {"along the edges", [](Z x, Z y) { return x.at_edge() || y.at_edge(); }},
      {"in the last, partial blocks", [](Z x, Z y) { return x.in_last_tile || y.in_last_tile; },
       false},
      {"at the seams between tiles",
       [](Z x, Z y) { return x.at_seam || y.at_seam || x.at_edge() || y.at_edge(); }},
  };
}

}  // namespace

Errors::Errors(const Problem& problem, const Comparison& comparison)
    : width_(problem.extent.width),
      height_(problem.extent.height),
      reach_(problem.reach),
      marks_(width_ * height_) {
  const std::int64_t elements = problem.extent.elements();
  with_judge(comparison, [&]<class T, class Truth>(Judge<T, Truth> judge) {
    for (std::int64_t i = 0; i < elements; ++i) {
      const Mismatches one = judge(i);
      found_ = found_ + one;
      if (one.count == 0) continue;
      const bool is_unwritten = judge.got(i) == judge.poison(i);
      unwritten_ += is_unwritten ? 1 : 0;
      Mark& mark = marks_[i / problem.extent.channels];
      mark = std::max(mark, is_unwritten ? Mark::unwritten : Mark::wrong);
    }
    if (found_.count == 0) return;
    text_ = fmt::format(
        "{} of {} elements {} wrong; the first, at {}, is {}, expected {}", found_.count, elements,
        found_.count == 1 ? "is" : "are", position_text(problem, found_.first),
        unwritten_ == found_.count ? "unwritten" : fmt::format("{}", judge.got(found_.first)),
        static_cast<T>(judge.expected(found_.first)));
  });
}

std::string Errors::location(BlockShape tile) const {
  const Radius reach = reach_.value_or(0);
  std::vector<Region> candidates = regions();
  std::int64_t errors = 0;
  std::array<std::int64_t, 4> box = {width_, 0, height_, 0};
  for (std::int64_t y = 0; y < height_; ++y) {
    const Zone down(y, height_, std::max<std::int64_t>(reach.y, 1), tile.y);
    for (std::int64_t x = 0; x < width_; ++x) {
      const Zone across(x, width_, std::max<std::int64_t>(reach.x, 1), tile.x);
      const int wrong = marks_[y * width_ + x] == Mark::right ? 0 : 1;
      errors += wrong;
      if (wrong != 0) {
        box = {std::min(box[0], x), std::max(box[1], x), std::min(box[2], y), std::max(box[3], y)};
      }
      for (Region& region : candidates) {
        if (!region.holds(across, down)) continue;
        ++region.pixels;
        region.errors += wrong;
      }
    }
  }
  const std::int64_t pixels = width_ * height_;
  for (const Region& region : candidates) {
    // A region that is nearly the whole image explains nothing.
    const bool is_telling = 10 * region.pixels <= 9 * pixels && (reach_ || !region.needs_edges);
    if (is_telling && region.errors == errors) return region.name;
  }
  if (reach_ && box == std::array{reach.x, width_ - 1 - reach.x, reach.y, height_ - 1 - reach.y} &&
      reach != 0) {
    return "away from the edges";
  }
  const std::int64_t spanned = (box[1] - box[0] + 1) * (box[3] - box[2] + 1);
  if (10 * spanned >= 9 * pixels) return 4 * errors >= pixels ? "everywhere" : "scattered all over";
  return "in " + range_text("column", box[0], box[1]) + " of " + range_text("row", box[2], box[3]);
}

ErrorMap Errors::draw() const {
  const std::int64_t longer = std::max(width_, height_);
  const std::int64_t zoom = std::max<std::int64_t>(kSmallestMap / longer, 1);
  const std::int64_t shrink_x = ceil_div(width_, kLargestMap);
  const std::int64_t shrink_y = ceil_div(height_, kLargestMap);
  const std::int64_t columns = ceil_div(width_, shrink_x);
  const std::int64_t rows = ceil_div(height_, shrink_y);
  std::vector<Mark> cells(columns * rows);
  for (std::int64_t i = 0; i < std::ssize(marks_); ++i) {
    Mark& cell = cells[i / width_ / shrink_y * columns + i % width_ / shrink_x];
    cell = std::max(cell, marks_[i]);
  }
  ErrorMap map = {columns * zoom, rows * zoom, {}};
  for (std::int64_t i = 0; i < map.width * map.height; ++i) {
    const Mark mark = cells[i / map.width / zoom * columns + i % map.width / zoom];
    for (const int level : kColours.at(static_cast<std::size_t>(mark))) {
      map.pixels.push_back(static_cast<std::byte>(level));
    }
  }
  return map;
}

}  // namespace stencils::harness
