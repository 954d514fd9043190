#include "harness/verify/rig.hpp"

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
constexpr std::size_t kGuardRows = 64;
constexpr std::size_t kLeastGuardBytes = std::size_t{32} << 10;
constexpr std::size_t kMostGuardBytes = std::size_t{1} << 20;

/// Where one array lies in the arena, in bytes.
struct Place {
  std::size_t begin = 0;  // of the guard before it
  std::size_t start = 0;
  std::size_t end = 0;  // of the guard after it
  std::size_t pitch = 0;
  std::size_t row = 0;
  std::int64_t rows = 0;

  void put(const std::byte* dense, std::byte* arena) const {
    for (std::int64_t y = 0; y < rows; ++y)
      std::memcpy(arena + start + y * pitch, dense + y * row, row);
  }

  void get(const std::byte* arena, std::byte* dense) const {
    for (std::int64_t y = 0; y < rows; ++y)
      std::memcpy(dense + y * row, arena + start + y * pitch, row);
  }
};

/// The inputs' places, then the output's.
std::vector<Place> lay_out(const Trial& trial) {
  const Extent& extent = trial.problem().extent;
  const std::size_t element = element_bytes(extent.type);
  const int inputs = trial.problem().inputs;
  std::vector<Place> places;
  for (int i = 0; i <= inputs; ++i) {
    std::int64_t pitch = extent.row_elements();
    if (trial.layout == Layout::pitched) pitch += i < inputs ? 3 : 5;
    if (trial.layout == Layout::padded) pitch = round_up(pitch + 1, 256);
    Place place = {
        .pitch = pitch * element, .row = extent.row_elements() * element, .rows = extent.height};
    const std::size_t bytes = place.pitch * place.rows;
    const std::size_t guard =
        std::clamp(bytes + kGuardRows * place.pitch, kLeastGuardBytes, kMostGuardBytes);
    place.begin = places.empty() ? 0 : places.back().end;
    place.start = round_up(place.begin + guard, kArrayAlignment);
    if (trial.layout == Layout::unaligned) place.start += (i < inputs ? i + 1 : 3) * element;
    place.end = place.start + bytes + guard;
    places.push_back(place);
  }
  return places;
}

}  // namespace

std::optional<Observation> Rig::run(const Trial& trial, const Strategy& strategy, BlockShape block,
                                    const Conditions& conditions) {
  const Specimen& specimen = *trial.specimen;
  const Extent& extent = trial.problem().extent;
  const std::vector<Place> places = lay_out(trial);
  const Place& out = places.back();
  const std::size_t scratch_bytes = strategy.scratch_bytes();
  arena_.reserve(backend_, out.end);
  scratch_.reserve(backend_, scratch_bytes);

  const auto pitch_of = [&](const Place& place) {
    return static_cast<std::int64_t>(place.pitch) / element_bytes(extent.type);
  };
  Buffers buffers = {{},
                     pitch_of(places.front()),
                     arena_.data() + out.start,
                     pitch_of(out),
                     {scratch_.data(), scratch_bytes},
                     block};
  before_.resize(out.end);
  std::memset(before_.data(), static_cast<int>(conditions.input_guard), out.begin);
  std::memset(&before_[out.begin], static_cast<int>(kOutputGuard), out.end - out.begin);
  for (std::size_t i = 0; i < specimen.inputs.size(); ++i) {
    places[i].put(specimen.inputs[i].data(), before_.data());
    buffers.inputs.at(i) = arena_.data() + places[i].start;
  }
  if (trial.is_fenced() && !fence_inputs(trial, buffers)) return std::nullopt;
  Observation observation = {std::vector<std::byte>(extent.bytes())};
  if (conditions.poisons_output) {
    host_backend().poison(specimen.comparison(observation.output.data(), {}));
  }
  out.put(observation.output.data(), before_.data());
  backend_.copy(arena_.data(), before_.data(), out.end);
  backend_.fill({scratch_.data(), scratch_bytes}, kInputGuard);

  try {
    backend_.run(strategy.prepare(buffers));
  } catch (const variants::Unsupported&) {
    return std::nullopt;
  }

  after_.resize(out.end);
  backend_.copy(after_.data(), arena_.data(), out.end);
  out.get(after_.data(), observation.output.data());
  out.put(observation.output.data(), before_.data());
  observation.changed_input = std::memcmp(before_.data(), after_.data(), out.begin) != 0;
  observation.wrote_outside =
      std::memcmp(&before_[out.begin], &after_[out.begin], out.end - out.begin) != 0;
  return observation;
}

bool Rig::fence_inputs(const Trial& trial, Buffers& buffers) {
  const std::size_t bytes = trial.problem().extent.bytes();
  if (bytes > kFencedBytes) return false;
  const std::size_t offset =
      trial.layout == Layout::fenced_before ? 0 : kFencedBytes - round_up(bytes, kVectorBytes);
  for (int i = 0; i < trial.problem().inputs; ++i) {
    Memory& memory = fenced_.at(i);
    if (!memory) memory = backend_.allocate_fenced();
    if (!memory) return false;
    backend_.copy(memory.get() + offset, trial.specimen->inputs[i].data(), bytes);
    buffers.inputs.at(i) = memory.get() + offset;
  }
  return true;
}

}  // namespace stencils::harness
