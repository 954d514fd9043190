#include "library/box_mean/panels/plan.hpp"

#include <algorithm>
#include <numeric>

#include "library/box_mean/cheapest.hpp"
#include "library/box_mean/panels/conflicts.hpp"
#include "library/box_mean/panels/time.hpp"

namespace stencils::panels {
namespace {

constexpr int kWarpSize = 32;
constexpr int kVectorBytes = 16;
/// The tables hold places in 16 bits.
constexpr int kLastPlace = 0xffff;
/// Leaves room to count past the last.
constexpr int kMostPanels = 1 << 30;

/// Between them they come within a few percent of the best of a hundred, on most problems.
constexpr Aim kAims[] = {
    {true, 96, 12},   {true, 128, 20},  {true, 160, 20},  {true, 768, 20},  {true, 128, 28},
    {true, 256, 28},  {true, 384, 28},  {true, 512, 28},  {true, 768, 28},  {true, 96, 40},
    {true, 128, 40},  {true, 160, 40},  {true, 192, 40},  {true, 256, 40},  {true, 384, 40},
    {true, 768, 40},  {true, 96, 48},   {true, 128, 48},  {true, 160, 48},  {true, 192, 48},
    {true, 256, 48},  {true, 512, 48},  {true, 64, 64},   {true, 96, 64},   {true, 128, 64},
    {true, 160, 64},  {true, 256, 64},  {true, 384, 64},  {true, 512, 64},  {false, 128, 20},
    {false, 256, 20}, {false, 192, 28}, {false, 384, 28}, {false, 160, 40}, {false, 256, 40},
    {false, 768, 40},
};

/// The largest of the fewest equal parts of a `size` that are no larger than `most`.
int even_part(int size, int most) {
  return ceil_div(size, ceil_div(size, most));
}

/// Sets the cut and the walks.
bool cut_up(const Shape& shape, const Aim& aim, Plan& plan) {
  const auto width = static_cast<int>(shape.x.size);
  const auto height = static_cast<int>(shape.y.size);
  const int columns = columns_of_walk(shape.element_bytes);
  Cut& cut = plan.cut;
  plan.walk_rows = even_part(height, aim.walk_rows);
  const int walks_in_image = ceil_div(height, plan.walk_rows);
  int turns = std::max(aim.walk_rows / height, 1);
  plan.turns_across = !aim.whole_rows;
  int walks_down = 1;
  if (aim.whole_rows) {
    cut.pixels = width;
    walks_down = aim.threads / shape.channels / ceil_div(width, columns) * turns;
    if (walks_down == 0) {
      // Walks of one column may take a row in two halves.
      if (columns > 1 || ceil_div(width, 2) * shape.channels > aim.threads) return false;
      walks_down = 1;
      turns = 2;
      plan.turns_across = true;
    }
  } else {
    // Two short walks share their halo.
    constexpr int kShortWalk = 24;
    if (walks_in_image > 1 && aim.walk_rows < kShortWalk) walks_down = 2;
    cut.margin = lead_of(shape.element_bytes, static_cast<int>(shape.x.radius));
    const int loaded = aim.threads / walks_down / shape.channels * turns * columns;
    const int most = (loaded - 2 * cut.margin) / kRun * kRun;
    if (most < kRun || most >= width) return false;
    cut.pixels = round_up(even_part(width, most), kRun);
  }
  plan.walks_down = even_part(walks_in_image, walks_down);
  plan.walks_across = ceil_div(cut.pixels + 2 * cut.margin, columns);
  cut.rows = std::min(plan.walks_down * plan.walk_rows, height);
  cut.images = std::clamp(walks_down / walks_in_image, 1, shape.is_stacked ? shape.images : 1);
  cut.pieces = ceil_div(width, cut.pixels);
  cut.bands = ceil_div(height, cut.rows);
  cut.groups = ceil_div(shape.images, cut.images);
  cut.halo = cut.bands == 1 ? 0 : static_cast<int>(shape.y.radius);
  plan.walk_turns = plan.turns_across ? turns : std::min(turns, cut.images);
  // No panel wraps round to both sides.
  return shape.x.border != Border::wrap ||
         (cut.halo <= std::min(cut.rows, height - cut.rows) && cut.margin <= width - cut.pixels);
}

/// As many threads as have a walk, and segments that keep those busy.
void share_out(const Shape& shape, Plan& plan) {
  const Cut& cut = plan.cut;
  plan.threads = round_up(plan.across_in_turn() * shape.channels * plan.down_in_turn(), kWarpSize);
  const int rows = cut.images * cut.rows;
  const int runs = ceil_div(cut.pixels, kRun);
  const int in_channel = plan.threads / shape.threads_of_pixel();
  const int fewest = ceil_div(rows, in_channel);
  int least = 0;
  for (int turns = fewest; turns <= fewest + 2; ++turns) {
    const int rows_in_turn = ceil_div(rows, turns);
    const int pixels = kRun * ceil_div(runs, in_channel / rows_in_turn);
    // Less than a run goes to the segment before.
    const int segments = std::max(ceil_div(cut.pixels - kRun + 1, pixels), 1);
    const int longest = std::max(pixels, round_up(cut.pixels - (segments - 1) * pixels, kRun));
    const int cost = turns * (longest + kRun);
    if (turns == fewest || cost < least) {
      least = cost;
      plan.segment_pixels = pixels;
      plan.segments = segments;
      plan.rows_in_turn = rows_in_turn;
    }
  }
}

/// An odd number of vectors puts the rows in different banks.
int odd_vectors(int bytes) {
  return round_up(bytes, kVectorBytes) | kVectorBytes;
}

/// With room for the whole vectors round each row.
int pitch_like(int image_pitch, int row_bytes) {
  return round_up(row_bytes + 2 * kVectorBytes, kVectorBytes) + image_pitch % kVectorBytes;
}

Layout lay_out(const Shape& shape, const Plan& plan) {
  const Cut& cut = plan.cut;
  const int pixel_bytes = shape.channels * shape.element_bytes;
  const int columns = columns_of_walk(shape.element_bytes);
  const int loaded = (cut.pixels + 2 * cut.margin) * pixel_bytes;
  const int made = cut.pixels * pixel_bytes;
  const int rows = cut.images * cut.rows;
  const auto radius_y = static_cast<int>(shape.y.radius);
  int end = 0;
  const auto take = [&](int bytes) {
    const int place = end;
    end += round_up(bytes, kVectorBytes);
    return place;
  };
  // A walk may read one pixel past the row, and the rows start up to a vector late.
  constexpr int kSpare = 2 * kVectorBytes;
  Layout l{};
  take(loaded + kSpare);
  l.input.is_range = cut.pieces == 1 && shape.in_pitch == loaded;
  l.input.pitch = l.input.is_range ? loaded : pitch_like(shape.in_pitch, loaded);
  if (shape.y.border == Border::wrap && cut.halo > 0) {
    l.seam = kSpare + static_cast<int>(-shape.y.size * shape.in_pitch & (kVectorBytes - 1));
  }
  take(l.seam);
  // Its last load may end a vector later still.
  l.input.place = take((rows + 2 * cut.halo) * l.input.pitch + l.seam + kSpare + kVectorBytes);
  l.loads = take(kVectorBytes);
  l.panels = take(2 * kPanelsAtOnce * kPanelBytes);
  l.wrapped_rows = take(l.seam == 0 ? 0 : 2 * kPanelsAtOnce * kWrappedRowsBytes);
  l.borders = take(kBorderOrders * kBorderOrderBytes);
  // One step more than a walk takes, as it reads ahead.
  l.table_pitch = 2 * (entries_before_steps(radius_y) + round_up(plan.walk_rows, kStep) + kStep);
  l.tables = take(cut.images * plan.walks_down * l.table_pitch);
  l.divisors = take(shape.element_bytes == 1 ? 0 : (radius_y + 1) * kDivisorPitch);
  const int lead = lead_of(shape.element_bytes, static_cast<int>(shape.x.radius));
  // The row may end less than a run after a piece does.
  const int read = round_up(cut.pixels, kRun) + (cut.pieces > 1 ? kRun : 0) + 2 * lead;
  // Zeros that are never written serve the lines to both sides.
  const int kept =
      cut.pieces == 1 && adds_zeros(shape.x.border) ? round_up(cut.pixels, columns) + lead : read;
  l.tile_pitch = odd_vectors(kept * 4 / columns);
  // Bytes are limited by shared memory, and take more of it where three lanes would meet in a bank.
  if (columns > 1 && shape.channels > 1 &&
      conflicts_between_lines(shape.channels, l.tile_pitch) > 1) {
    l.tile_pitch += 2 * kVectorBytes;
  }
  // Neighbouring lanes read the next line, or else the next row.
  l.tile_row_pitch = shape.channels * l.tile_pitch;
  if (shape.threads_of_pixel() == 1) l.tile_row_pitch = odd_vectors(l.tile_row_pitch);
  l.tile = take(rows * l.tile_row_pitch + (read - kept) * 4 / columns);
  l.means.is_range = cut.pieces == 1 && shape.out_pitch == made && made % (2 * kVectorBytes) != 0;
  l.means.pitch = l.means.is_range ? made : odd_vectors(made) + shape.out_pitch % kVectorBytes;
  l.means.place = take(rows * l.means.pitch + kSpare);
  l.end = end;
  return l;
}

int resident_blocks(const Shape& shape, const Plan& plan, const DeviceLimits& device) {
  return device.resident_blocks(plan.threads, plan.layout.end,
                                resident_threads(shape.element_bytes, shape.channels));
}

/// A plan whose walks lie in their own order.
std::optional<Plan> draft(const Shape& shape, const Aim& aim, const DeviceLimits& device) {
  Plan plan{};
  plan.walk_step = 1;
  if (!cut_up(shape, aim, plan)) return std::nullopt;
  share_out(shape, plan);
  plan.layout = lay_out(shape, plan);
  const int resident = resident_blocks(shape, plan, device);
  if (resident == 0 || plan.layout.loads > kLastPlace || plan.cut.panels() > kMostPanels)
    return std::nullopt;
  plan.blocks = static_cast<int>(
      std::min<std::int64_t>(plan.cut.panels(), resident * device.multiprocessors));
  plan.microseconds = microseconds_of(shape, plan, resident, device);
  return plan;
}

/// The `plan` with its walks in the order that has the fewest conflicts.
Plan ordered(const Shape& shape, Plan plan, const DeviceLimits& device) {
  constexpr int kLongestStep = 7;
  const int walks = plan.down_in_turn();
  const auto count = [&] {
    return conflicts_of_reads(shape, plan) + conflicts_of_writes(shape, plan);
  };
  Plan best = plan;
  double fewest = count();
  while (fewest > 0 && ++plan.walk_step <= std::min(walks - 1, kLongestStep)) {
    plan.walk_cycle = walks / std::gcd(walks, plan.walk_step);
    if (const double conflicts = count(); conflicts < fewest) {
      fewest = conflicts;
      best = plan;
    }
  }
  if (best.walk_step != 1) {
    best.microseconds = microseconds_of(shape, best, resident_blocks(shape, best, device), device);
  }
  return best;
}

}  // namespace

std::optional<Plan> make_plan(const Shape& shape, const Aim& aim, const DeviceLimits& device) {
  const auto plan = draft(shape, aim, device);
  return plan ? ordered(shape, *plan, device) : plan;
}

std::optional<Plan> make_plan(const Shape& shape, const DeviceLimits& device) {
  // An order gains up to an eighth, and costs the host more than that of a short call.
  constexpr double kShortCall = 30;
  constexpr double kLargestGain = 1.125;
  Cheapest<Plan> choice;
  for (const Aim& aim : kAims) {
    auto plan = draft(shape, aim, device);
    if (!plan || plan->microseconds > kLargestGain * choice.lowest()) continue;
    if (plan->microseconds > kShortCall) plan = ordered(shape, *plan, device);
    choice.offer(*plan, plan->microseconds);
  }
  return choice.best();
}

}  // namespace stencils::panels
