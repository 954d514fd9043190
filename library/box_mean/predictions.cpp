#include "library/box_mean/predictions.hpp"

#include <algorithm>
#include <cmath>

#include "library/arithmetic.hpp"
#include "library/box_mean/job.hpp"
#include "library/box_mean/strips/strips.hpp"
#include "library/box_mean/tiles/tiles.hpp"

namespace stencils {
namespace {

constexpr int kWarpSize = 32;
constexpr int kWordBytes = 4;
constexpr int kVectorBytes = 16;

constexpr double real(std::int64_t value) {
  return static_cast<double>(value);
}

}  // namespace

double Predictor::sum(std::initializer_list<Term> terms) const {
  return sum_of(element_bytes, is_float, terms);
}

double Predictor::share_of(std::int64_t columns, std::int64_t rows) const {
  return real(columns) * real(rows) * real(images) / 1000 / device.multiprocessors;
}

Predictor::Load Predictor::load_of(int blocks_of_image, int resident) const {
  const double blocks = std::ceil(blocks_of_image * real(images) / device.multiprocessors);
  return {blocks, std::ceil(blocks / resident)};
}

double Predictor::launches() const {
  return std::max(real(images) / kImagesInLaunch, 1.0);
}

double Predictor::least_of_panels() const {
  return 8 + sum({{share_of(row_elements(), y.size), {0.093, 0.2, 0.2, 0.4}}});
}

double Predictor::least_with_a_plan() const {
  return 6 + 0.1 * element_bytes * share_of(row_elements(), y.size);
}

// NOLINTBEGIN(modernize-use-std-numbers): a fitted weight may lie near one by chance
double Predictor::strips() const {
  const int vector = kVectorBytes / element_bytes;
  const auto reach = static_cast<int>(x.radius) * channels;
  // Only for bytes does a margin of less than a vector save a warp.
  const int unit = starts_vectors || element_bytes > 1 ? vector : 1;
  const int margin = round_up(reach, unit) + (starts_vectors ? 0 : vector);
  const std::int64_t columns = std::max<std::int64_t>(row_elements() - 2 * margin, 0);
  const std::int64_t rows = std::max<std::int64_t>(y.size - 2 * y.radius - 2, 0);
  const std::int64_t warps =
      ceil_div(columns, strips::storing_lanes(reach, vector, starts_vectors) * vector);
  const double inside = share_of(warps * kWarpSize * vector, rows);
  const double shifted = starts_vectors ? 0 : inside;
  const double sides = share_of(row_elements() - columns, rows);
  const double caps = share_of(round_up(row_elements(), kWarpSize), y.size - rows);
  const double radii = real(x.radius + y.radius);
  const double looped_rows = x.radius == y.radius ? 0 : real(y.radius);
  return sum({
      {1, {4.64, 4.7, 4.37, 4.34}},
      {starts_vectors ? 0.0 : 1, {0.297, 0.216, 0.283, 0.172}},
      {real(reach), {0.0128, 0.015, 0.0611, 0.0606}},
      {radii * radii, {0.00136, 0.000451, 0, 0.00052}},
      {starts_vectors ? 0 : radii, {0.067, 0.0696, 0.0437, 0.0271}},
      {share_of(row_elements(), y.size), {0.0586, 0.0889, 0.0702, 0.231}},
      {inside, {0.0114, 0.039, 0.0488, 0.0122}},
      {inside * reach, {0.000162, 0.000448, 0.000447, 0.000992}},
      {shifted, {0.00589, 0.00919, 0.00406, 0.0177}},
      {shifted * real(y.radius * y.radius), {0.000271, 0.000323, 0.000735, 0.000388}},
      {sides, {0.534, 0.489, 0.392, 0.578}},
      {sides * reach, {0.0397, 0.0226, 0.109, 0.0579}},
      {caps, {0.789, 0.72, 0.74, 0.383}},
      {caps * radii, {0.0377, 0.0215, 0.115, 0.0699}},
      {looped_rows, {0.236, 0.217, 0.0394, 0.0388}},
      {looped_rows == 0 ? 0 : caps * radii, {0.0308, 0.05, 1.28, 0.0763}},
      {looped_rows * share_of(1, y.size), {0, 0, 0, 3.07}},
      {looped_rows == 0 ? 0 : sides, {0.173, 0.297, 0, 0}},
      // The last writes of a small image are still in L2 when it ends.
      {std::max(share_of(row_elements(), y.size) * element_bytes - 150, 0.0),
       {0.00138, 0.00786, 0.0135, 0.0169}},
  });
}

double Predictor::tiles() const {
  using tiles::kBlockElements;
  const std::int64_t elements = round_up(row_elements(), tiles::kPacket);
  const auto halo = static_cast<int>(round_up(x.radius * channels, tiles::kPacket));
  const std::int64_t pieces =
      ceil_div(elements, tiles::longest_piece(halo, ceil_div(y.size, tiles::kRows) * images));
  const std::int64_t loaded =
      elements <= kBlockElements ? elements : elements / pieces + 2 * x.radius * channels;
  const double groups =
      real(elements <= kBlockElements ? 1 : pieces) *
      share_of(1, tiles::is_folded(row_elements(), y.size) ? 1 : round_up(y.size, tiles::kRows));
  // The elements of full blocks, and of their warps alone.
  const std::int64_t in_block = kBlockElements / loaded;
  const double whole = groups * kBlockElements / real(in_block);
  const double all =
      groups * real(round_up(in_block * loaded, kWarpSize * tiles::kPacket)) / real(in_block);
  const double reads = real(x.radius) * (channels == 2 ? tiles::kPacket : channels);
  const bool is_aligned = starts_packets && elements == row_elements();
  return sum({
      {1, {4.61, 5.16, 5.06, 4.98}},
      // Each end of a folded line takes a launch of its own.
      {tiles::is_folded(row_elements(), y.size) ? 2.0 : 0, {3.5, 3.5, 3.5, 3.5}},
      {is_aligned ? 0 : 1 + real(y.radius), {0.00514, 0, 0.0794, 0.0213}},
      {is_aligned ? 0.0 : 1, {0.471, 0.564, 0.376, 1.08}},
      {reads, {0.0635, 0.0648, 0.0743, 0.0694}},
      {real(y.radius), {0.0526, 0.101, 0.108, 0.131}},
      {whole, {0.0297, 0.0385, 0.0405, 0}},
      {all, {0.0654, 0.09, 0.102, 0.262}},
      {all * reads, {0.00325, 0.00661, 0.0054, 0.00446}},
      {all * real(y.radius), {0.00228, 0.00418, 0.0051, 0.00818}},
      // Memory's time hides that of a small window.
      {all * std::max(reads + 2 * real(y.radius) - 16, 0.0),
       {0.000731, 0.000879, 0.000803, 0.00192}},
      {is_aligned ? 0 : whole, {0.0747, 0.0914, 0.102, 0.0513}},
      // Long rows share their tables with few others.
      {all * real(loaded) / kBlockElements * real(y.radius), {0.00357, 0, 0.00186, 0}},
      {all * real(loaded) / kBlockElements, {0.0112, 0.0295, 0.0121, 0.00804}},
      {elements > kBlockElements ? all : 0, {0, 0.0213, 0.00557, 0.0202}},
      {is_aligned ? 0 : all * real(y.radius), {0.00555, 0.00361, 0.00484, 0.00879}},
      // Short rows scatter a warp's accesses.
      {all / real(elements), {0.678, 1.33, 0.894, 0.581}},
      {all / real(elements) * real(y.radius), {0, 0, 0.06, 0}},
  });
}

double Predictor::stacks(const stacks::Plan& plan) const {
  // A block's chunks, and the warps that a multiprocessor runs over all of those.
  const double turns = ceil_div(plan.stack.chunks(), plan.blocks);
  const double warps = plan.warps() * real(ceil_div(plan.stack.chunks(), device.multiprocessors));
  const double rows = warps * plan.stack.walk_rows / 1000;
  const int resident = ceil_div(plan.blocks, device.multiprocessors);
  return sum({
      {1, {5.2}},
      {real(x.radius), {0.304}},
      {warps, {0.0759}},
      {warps * real(y.radius), {0.00545}},
      {rows, {0.915}},
      {plan.stack.row_bytes % kWordBytes != 0 ? rows : 0, {2.3}},
      {plan.stages && plan.tiles > 4 ? rows : 0, {0.872}},
      {plan.stages && plan.tiles > 1 ? rows : 0, {2.55}},
      {plan.stages ? 0 : rows, {3.13}},
      {share_of(row_elements(), y.size), {0.0452}},
      {plan.stack.row_bytes % kWordBytes != 0 ? turns * plan.stack.walk_rows : 0, {0.013}},
      // Too few warps to hide each other's waits, or no block to work while another waits.
      {rows / (resident * plan.warps()), {14.6}},
      {resident == 1 && plan.stages ? rows : 0, {1.96}},
  });
}

double Predictor::rings(const rings::Plan& plan) const {
  return plan.microseconds * launches();
}

double Predictor::sweep(const sweep::Plan& plan) const {
  if (is_float) return plan.float_microseconds * launches();
  const auto [blocks, waves] = load_of(
      plan.strips * plan.bands, device.resident_blocks(plan.threads, plan.shared.end * kWordBytes,
                                                       sweep::kGeometry<std::uint8_t>.threads));
  const double rows = real(std::min<std::int64_t>(plan.band_rows, y.size));
  const double warm_up = 2 * real(y.radius);
  const double threads = blocks * plan.threads / 1000;
  const double waves_at_edges = 1 + (waves - 1) * std::min(2.0 / plan.strips, 1.0);
  // A very short row, or the packet at the seam of one that wraps, is read an element at a time,
  // while its block waits.
  const std::int64_t row_bytes = row_elements() * element_bytes;
  const bool gathers = row_bytes < 16 || (x.border == Border::wrap && row_bytes % 8 != 0);
  return sum({
      {1, {2.16, 3.62}},
      {waves, {2.73, 2.97}},
      {waves * rows, {0.197, 0.0633}},
      {real(x.radius * channels), {0, 0.0018}},
      {waves * warm_up, {0.0328, 0.0197}},
      {threads, {3.78, 0}},
      {threads * warm_up, {0.0439, 0.0465}},
      {threads * rows * real(x.radius * channels) / 1000, {0.561, 1.24}},
      {starts_vectors ? 0 : waves * rows, {0.271, 0.227}},
      {starts_vectors ? 0 : waves * warm_up, {0.0378, 0.0721}},
      {threads * rows * real(y.radius) / 1000, {0.744, 0.836}},
      {x.border == Border::valid ? waves_at_edges * rows : 0, {0.0398, 0.0622}},
      {blocks * rows, {0.00498, 0.0213}},
      {gathers ? waves * (rows + warm_up) : 0, {1.13, 0.598}},
      {share_of(row_elements(), y.size), {0.0917, 0.173}},
  });
}

double Predictor::bands(const bands::Plan& plan) const {
  const auto [blocks, waves] =
      load_of(plan.strips * plan.bands,
              device.resident_blocks(plan.threads, plan.shared_bytes, bands::kMaxThreads));
  // Floats step along the rows, and integers down the columns.
  const double across = real(ceil_div(plan.strip_elements, plan.threads));
  const double steps = is_float ? across * (plan.keeps_columns ? 1 : 1.4) +
                                      0.5 * (plan.columns - plan.threads) / plan.threads
                                : plan.band_rows + 6;
  const double work = is_float ? plan.threads : real(plan.columns) * element_bytes / kVectorBytes;
  const double all = share_of(row_elements(), y.size);
  return sum({
      {1, {0.0793, 3.25, 9.26, 13}},
      {waves * steps, {1.83, 1.31, 2.33, 1.26}},
      {blocks * steps * work / 1000, {0, 1.39, 2.26, 1.92}},
      {all, {0.2, 0.155, 0, 0.266}},
      {starts_vectors ? 0 : all, {0.00457, 0.0451, 0.0154, 0.0302}},
      // Rows that come through the border.
      {share_of(row_elements(), std::min<std::int64_t>(y.size, 32)), {0, 0.13, 0.15, 0}},
      {share_of(row_elements(), plan.bands + plan.table.whole), {0.853, 0.0666, 0.668, 1.52}},
      {real(plan.table.whole), {0.0363, 0.0225, 0.253, 0.354}},
  });
}

double Predictor::two_pass() const {
  // A warp takes 32 columns, in chunks of 16 rows.
  const double down = share_of(round_up(row_elements(), kWarpSize), round_up(y.size, 16));
  const double across = share_of(round_up(y.size, kWarpSize) * channels, round_up(x.size, 16));
  // Beyond it, a table keeps the cost flat.
  constexpr std::int64_t kLongestRadius = 288;
  const double radius_x = real(std::min(x.radius, kLongestRadius));
  const double radius_y = real(std::min(y.radius, kLongestRadius));
  return sum({
      {1, {21.8, 20.1, 35.9, 34.7}},
      {radius_x + radius_y, {0.0505, 0.0738, 0.0403, 0.0329}},
      {share_of(channels, y.size), {105, 208, 264, 259}},
      {down + across, {0.468, 0.348, 1.31, 1.06}},
      {down * radius_y + across * radius_x, {0, 0.00317, 1.81e-05, 0.000736}},
  });
}
// NOLINTEND(modernize-use-std-numbers)

}  // namespace stencils
