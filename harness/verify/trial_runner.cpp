#include "harness/verify/trial_runner.hpp"

#include <algorithm>
#include <cstring>

#include "library/arithmetic.hpp"

namespace stencils::harness {
namespace {

// What textures ask for, and more than any kernel does.
constexpr std::size_t kArrayAlignment = 512;
// The widest load. A fenced input keeps this much alignment, as a kernel may count on it.
constexpr std::size_t kVectorBytes = 16;
// A kernel with no bounds test runs over by up to a block. It should land in a guard and be
// explained, rather than end in an illegal access.
constexpr std::int64_t kGuardRows = 64;
constexpr std::int64_t kGuardPlanes = 16;
constexpr std::size_t kLeastGuardBytes = std::size_t{32} << 10;
constexpr std::size_t kMostGuardBytes = std::size_t{1} << 20;

/// Where one array lies in the arena, in bytes.
struct Place {
  const Extent& extent;
  Strides strides;
  std::size_t begin = 0;  // of the guard before it
  std::size_t start = 0;
  std::size_t end = 0;  // of the guard after it

  void put(const std::byte* dense, std::byte* arena) const {
    for_each_row([&](std::size_t here, std::size_t there, std::size_t bytes) {
      std::memcpy(arena + here, dense + there, bytes);
    });
  }

  void get(const std::byte* arena, std::byte* dense) const {
    for_each_row([&](std::size_t here, std::size_t there, std::size_t bytes) {
      std::memcpy(dense + there, arena + here, bytes);
    });
  }

  /// Gives a row's offsets in the arena and in a dense array, and its length.
  template <class Visit>
  void for_each_row(Visit visit) const {
    const std::size_t element = element_bytes(extent.type);
    const std::size_t bytes = extent.row_elements() * element;
    for (std::int64_t row = 0, rows = extent.rows(); row < rows; ++row) {
      std::int64_t offset = 0;
      std::int64_t rest = row;
      for (std::size_t axis = 1; axis < extent.rank(); rest /= extent.shape[axis++]) {
        offset += rest % extent.shape[axis] * strides.along(axis);
      }
      visit(start + offset * element, row * bytes, bytes);
    }
  }
};

Strides strides_for(const Extent& extent, Layout layout, bool is_input) {
  Shape strides = {extent.channels};
  for (const std::int64_t side : extent.shape) {
    std::int64_t stride = strides.back() * side;
    if (layout == Layout::pitched) stride += is_input ? 3 : 5;
    // A plane gets one more row.
    if (layout == Layout::padded) stride = round_up(stride + strides.back(), 256);
    strides.push_back(stride);
  }
  return {strides};
}

/// The inputs' places, then the output's.
std::vector<Place> lay_out(const Trial& trial) {
  const Extent& extent = trial.problem().extent;
  const std::size_t element = element_bytes(extent.type);
  const int inputs = trial.problem().inputs;
  std::vector<Place> places;
  for (int i = 0; i <= inputs; ++i) {
    Place place = {extent, strides_for(extent, trial.layout, i < inputs)};
    const Strides& strides = place.strides;
    const std::int64_t overrun =
        kGuardRows * strides.along(1) + (extent.rank() > 2 ? kGuardPlanes * strides.along(2) : 0);
    const std::size_t guard =
        std::clamp((strides.span() + overrun) * element, kLeastGuardBytes, kMostGuardBytes);
    place.begin = places.empty() ? 0 : places.back().end;
    place.start = round_up(place.begin + guard, kArrayAlignment);
    if (trial.layout == Layout::unaligned) place.start += (i < inputs ? i + 1 : 3) * element;
    place.end = place.start + strides.span() * element + guard;
    places.push_back(place);
  }
  return places;
}

}  // namespace

Observation TrialRunner::run(const Trial& trial, const Case& c, const Strategy& strategy,
                             const Conditions& conditions) {
  const TrialData& data = *trial.data;
  const std::vector<Place> places = lay_out(trial);
  const Place& out = places.back();
  const std::size_t scratch_bytes = strategy.scratch_bytes();
  arena_.reserve(backend_, out.end);
  scratch_.reserve(backend_, scratch_bytes);

  Buffers buffers = {.input_strides = places.front().strides,
                     .output = arena_.data() + out.start,
                     .output_strides = out.strides,
                     .scratch = {scratch_.data(), scratch_bytes},
                     .block = c.block.value_or(BlockShape())};
  before_.resize(out.end);
  std::memset(before_.data(), static_cast<int>(conditions.input_guard), out.begin);
  std::memset(&before_[out.begin], static_cast<int>(kOutputGuard), out.end - out.begin);
  for (std::size_t i = 0; i < data.inputs.size(); ++i) {
    places[i].put(data.inputs[i].data(), before_.data());
    buffers.inputs.at(i) =
        trial.is_fenced() ? fenced_copy(trial, i) : arena_.data() + places[i].start;
  }
  Observation observation = {std::vector<std::byte>(out.extent.bytes())};
  if (c.variant->is_in_place) {
    observation.output = data.inputs.front();
  } else if (conditions.poisons_output) {
    host_backend().poison(data.comparison(observation.output.data(), {}));
  }
  out.put(observation.output.data(), before_.data());
  backend_.copy(arena_.data(), before_.data(), out.end);
  backend_.fill(buffers.scratch, kInputGuard);

  const bool is_staggered = trial.layout == Layout::staggered;
  const Launch launch = (is_staggered ? strategy.prepare_staggered : strategy.prepare)(buffers);
  backend_.fill_shared_memory(conditions.shared_memory);
  backend_.run([&](Stream stream) {
    launch(stream);
    strategy.collect(buffers.output, stream);
  });

  after_.resize(out.end);
  backend_.copy(after_.data(), arena_.data(), out.end);
  out.get(after_.data(), observation.output.data());
  out.put(observation.output.data(), before_.data());
  observation.changed_input = std::memcmp(before_.data(), after_.data(), out.begin) != 0;
  observation.wrote_outside =
      std::memcmp(&before_[out.begin], &after_[out.begin], out.end - out.begin) != 0;
  return observation;
}

const std::byte* TrialRunner::fenced_copy(const Trial& trial, std::size_t input) {
  const std::vector<std::byte>& array = trial.data->inputs[input];
  const std::size_t bytes = round_up(array.size(), kVectorBytes);
  FencedMemory& memory = fenced_.at(input);
  try {
    if (bytes > memory.bytes) memory = backend_.allocate_fenced(bytes);
  } catch (const Error& error) {
    throw variants::Unsupported(error.what());
  }
  std::byte* const start =
      memory.start.get() + (trial.layout == Layout::fenced_before ? 0 : memory.bytes - bytes);
  backend_.copy(start, array.data(), array.size());
  return start;
}

}  // namespace stencils::harness
