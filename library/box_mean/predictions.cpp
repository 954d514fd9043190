#include "library/box_mean/predictions.hpp"

#include <algorithm>
#include <cmath>

#include "library/arithmetic.hpp"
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
  const int type = is_float ? 1 + element_bytes / 2 : element_bytes - 1;
  double total = 0;
  for (const Term& term : terms) total += term.amount * term.weights.at(type);
  return total;
}

double Predictor::share_of(std::int64_t columns, std::int64_t rows) const {
  return real(columns) * real(rows) * real(images) / 1000 / device.multiprocessors;
}

Predictor::Load Predictor::load_of(int blocks_of_image, int resident) const {
  const double blocks = std::ceil(blocks_of_image * real(images) / device.multiprocessors);
  return {blocks, std::ceil(blocks / resident)};
}

double Predictor::least_with_a_plan() const {
  return 6 + 0.1 * element_bytes * share_of(row_elements(), y.size);
}

// NOLINTBEGIN(modernize-use-std-numbers): a fitted weight may lie near one by chance
double Predictor::strips() const {
  const int vector = kVectorBytes / element_bytes;
  const std::int64_t margin = round_up(x.radius * channels, vector) + (starts_vectors ? 0 : vector);
  const std::int64_t columns = std::max<std::int64_t>(row_elements() - 2 * margin, 0);
  const std::int64_t rows = std::max<std::int64_t>(y.size - 2 * y.radius - 2, 0);
  const double all = share_of(row_elements(), y.size);
  const double inside = share_of(round_up(columns, kWarpSize * vector), rows);
  const double sides = share_of(row_elements() - columns, rows);
  const double caps = share_of(round_up(row_elements(), kWarpSize), y.size - rows);
  const double radii = real(x.radius + y.radius);
  return sum({
      {1, {3.55, 2.57, 0.938, 3.5}},
      {radii * radii, {0, 0, 0, 0.00516}},
      {real(y.radius) * channels, {0, 0.0401, 0.0348, 0.121}},
      {radii, {0.0761, 0.0608, 0.0872, 0}},
      {all, {0.0196, 0, 0.0625, 0.155}},
      {inside, {0.045, 0.147, 0.0797, 0.118}},
      {x.radius * channels > 8 ? 0 : inside * radii * radii,
       {3.41e-05, 0.000117, 0.000231, 0.00079}},
      {x.radius * channels > 8 ? inside * radii : 0, {0.00149, 0, 0, 0}},
      {starts_vectors ? 0 : inside * radii, {0.00123, 0.0396, 0.0215, 0.00711}},
      {starts_vectors ? 0 : inside, {0.0447, 0, 0.0308, 0.018}},
      {inside * real(std::max<std::int64_t>(y.radius - x.radius, 0)), {0.00646, 0.0193, 0, 0}},
      {channels == 1 ? 0 : inside, {0, 0, 0, 0.00302}},
      {channels == 3 ? 1.0 : 0, {0, 0.541, 0.538, 0.335}},
      {columns == 0 ? 0.0 : 1, {1.43, 1.31, 2.9, 0}},
      {sides, {0.311, 0, 0.687, 0.735}},
      {sides * real(x.radius * channels), {0.0828, 0.161, 0.0621, 0.011}},
      {caps, {1.45, 1.29, 1.25, 2.87}},
      {caps * radii, {0.0209, 0, 0.29, 0}},
      {columns == 0 ? share_of(1, y.size) : 0, {5.71, 0, 2.84, 0}},
      {share_of(1, y.size), {0, 10.6, 0, 5.78}},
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
  // With the columns of the threads that a block leaves unused.
  const double columns = real(kBlockElements) / real(kBlockElements / loaded) *
                         real(elements <= kBlockElements ? 1 : pieces);
  const double all =
      columns *
      share_of(1, tiles::is_folded(row_elements(), y.size) ? 1 : round_up(y.size, tiles::kRows));
  const double reads = real(x.radius) * (channels == 1 ? 1 : 4);
  const bool is_aligned = starts_packets && elements == row_elements();
  // Rows so long that those which two blocks share are read from memory twice.
  const bool leaves_cache = elements * element_bytes >= 1 << 19 && y.size > 32;
  return sum({
      {1, {4.32, 4.84, 4.78, 4.79}},
      {is_aligned ? 0 : 1 + real(y.radius), {0, 0, 0.0712, 0}},
      {is_aligned ? 0.0 : 1, {0.111, 0.105, 0.387, 1.07}},
      {reads, {0.069, 0.0541, 0.0874, 0.0657}},
      {real(y.radius), {0.0323, 0.121, 0.103, 0.161}},
      {all, {0.0855, 0.155, 0.139, 0.273}},
      {all * reads, {0.00306, 0.00652, 0.00275, 0.00254}},
      {all * real(y.radius), {0.00603, 0.00451, 0.00788, 0.0135}},
      {is_aligned ? 0 : all, {0.0947, 0.0754, 0.117, 0.046}},
      // Long rows share their tables with few others.
      {all * real(loaded) / kBlockElements * real(y.radius), {0, 0.00162, 0.00284, 0}},
      {is_aligned ? 0 : all * real(y.radius), {0.00262, 0.00344, 0.000636, 0.00547}},
      {leaves_cache ? all * real(y.radius) : 0, {0.00332, 0, 0.0187, 0.0296}},
      // Short rows scatter a warp's accesses.
      {all / real(elements), {0.766, 0.0997, 1, 0.781}},
      {is_aligned ? 0 : all / real(std::max<std::int64_t>(elements, 12)), {0, 0.551, 0, 0}},
  });
}

double Predictor::stacks(const stacks::Plan& plan) const {
  // A block's chunks, and the warps that a multiprocessor runs over all of those.
  const double turns = ceil_div(plan.chunks(), plan.blocks);
  const double warps = plan.warps() * real(ceil_div(plan.chunks(), device.multiprocessors));
  const double rows = warps * plan.walk_rows / 1000;
  return sum({
      {1, {5.24}},
      {real(x.radius), {0.248}},
      {turns * real(y.radius), {0.00334}},
      {warps, {0.0309}},
      {warps * real(y.radius), {0.00682}},
      {rows, {7.73}},
      {plan.row_elements % kWordBytes != 0 ? rows : 0, {3.89}},
      {plan.stages && plan.tiles > 1 ? rows : 0, {0.765}},
      {share_of(row_elements(), y.size), {0.0293}},
      {plan.row_elements % kWordBytes != 0 ? turns * plan.walk_rows : 0, {0.0111}},
  });
}

double Predictor::sweep(const sweep::Plan& plan) const {
  if (is_float) return plan.float_microseconds;
  const auto [blocks, waves] = load_of(
      plan.strips * plan.bands, device.resident_blocks(plan.threads, plan.shared.end * kWordBytes,
                                                       sweep::kGeometry<std::uint8_t>.threads));
  const double rows = real(std::min<std::int64_t>(plan.band_rows, y.size));
  const double warm_up = 2 * real(y.radius);
  const double threads = blocks * plan.threads / 1000;
  // The packet at the seam of such a row is read an element at a time, while its block waits.
  const bool gathers = x.border == Border::wrap && row_elements() * element_bytes % 8 != 0;
  return sum({
      {1, {3.4, 3.37}},
      {waves, {0, 2.85}},
      {waves * rows, {0.276, 0.128}},
      {real(x.radius * channels), {0.00436, 0}},
      {waves * warm_up, {0.0124, 0}},
      {threads, {5, 0}},
      {threads * rows, {0, 0.0812}},
      {threads * warm_up, {0.094, 0.135}},
      {threads * rows * real(x.radius * channels) / 1000, {0.295, 0.892}},
      {starts_vectors ? 0 : waves * rows, {0.303, 0.239}},
      {starts_vectors ? 0 : waves * warm_up, {0.0566, 0.0943}},
      {threads * rows * real(y.radius) / 1000, {0.803, 0}},
      {gathers ? waves * (rows + warm_up) : 0, {1.05, 0.546}},
      {share_of(row_elements(), y.size), {0.0801, 0.13}},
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
      {1, {0, 4.46, 8.31, 11.9}},
      {waves * steps, {1.75, 1.25, 2.85, 2.42}},
      {blocks * steps * work / 1000, {0.225, 0.477, 1.82, 1.32}},
      {all, {0.182, 0.276, 0, 0.336}},
      {starts_vectors ? 0 : all, {0.0816, 0.0828, 0.0253, 0.00213}},
      {share_of(row_elements(), plan.bands + plan.table.whole), {0.892, 0.537, 1.11, 0}},
      {real(plan.table.whole), {0.0189, 0.027, 0.211, 0.31}},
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
      {1, {21.5, 22.2, 26.4, 28.1}},
      {radius_x + radius_y, {0.0336, 0.0473, 0.0541, 0.0483}},
      {share_of(channels, y.size), {107, 88.7, 287, 289}},
      {down + across, {0.418, 0.362, 1.47, 1}},
      {down * radius_y + across * radius_x, {0.000466, 0.00309, 0, 0.00167}},
  });
}
// NOLINTEND(modernize-use-std-numbers)

}  // namespace stencils
