#include "harness/verify/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <new>

#include "harness/cases/outcome.hpp"
#include "harness/support/text.hpp"
#include "harness/verify/tolerance.hpp"
#include "library/arithmetic.hpp"

namespace stencils::harness {
namespace {

// Before, between and after the arrays.
constexpr std::size_t kGuardBytes = std::size_t{64} << 10;

std::size_t stride_of(const Extent& extent) {
  return round_up(extent.bytes(), kAlignment) + kGuardBytes;
}

}  // namespace

Workspace::Workspace(Backend& backend, const InputSource& source, Workspace* host)
    : backend_(backend), source_(source), host_(host) {}

void Workspace::load(const ProblemPointer& problem, std::size_t scratch_bytes) {
  reserve(*problem, scratch_bytes, false);
  if (host_ == nullptr) {
    solve(problem);
  } else {
    copy_truth(problem);
  }
  load_inputs(*problem);
  scratch_bytes_ = scratch_bytes;
  backend_.fill({scratch_.data(), scratch_bytes}, kInputGuard);
}

void Workspace::reserve(const Problem& problem, std::size_t scratch_bytes, bool for_reference) {
  // The output's buffer also takes the copy, which writes half of all the bytes moved.
  const std::size_t output_bytes = problem.bytes_moved() / 2 + 2 * kGuardBytes;
  const std::array<std::pair<Buffer*, std::size_t>, 4> needs = {{
      {&inputs_, kGuardBytes + problem.inputs * stride_of(problem.extent)},
      {&output_, for_reference ? 0 : output_bytes},
      {&scratch_, scratch_bytes},
      {&truth_, problem.truth_bytes() * (has_magnitudes(problem) ? 2 : 1)},
  }};
  const bool will_solve = host_ == nullptr && solved_.get() != &problem;
  std::size_t total = will_solve ? problem.reference_bytes : 0;
  std::size_t growth = total;
  for (const auto& [buffer, bytes] : needs) {
    total += bytes;
    growth += bytes - std::min(bytes, buffer->capacity());
  }
  if (growth == 0) return;
  try {
    if (growth > backend_.available_bytes()) {
      for (const auto& [buffer, bytes] : needs) *buffer = {};
      input_count_ = 0;
      solved_ = nullptr;
      if (total > backend_.available_bytes()) throw std::bad_alloc();
    }
    if (needs[0].second > inputs_.capacity()) input_count_ = 0;
    if (needs[3].second > truth_.capacity()) solved_ = nullptr;
    for (const auto& [buffer, bytes] : needs) buffer->reserve(backend_, bytes);
  } catch (const std::bad_alloc&) {
    throw Skip(
        fmt::format("it needs {} bytes ({}) of {} memory, and {} is free", total,
                    bytes_text(static_cast<double>(total)), host_ == nullptr ? "host" : "device",
                    bytes_text(static_cast<double>(backend_.available_bytes()))),
        "too large for the memory");
  }
}

void Workspace::load_inputs(const Problem& problem) {
  const Generator wanted = {problem.extent, problem.texture, source_.seed};
  if (generator_ == wanted && input_count_ == problem.inputs && !reversed_) return;
  generator_ = wanted;
  input_count_ = problem.inputs;
  reversed_ = false;
  mean_magnitude_.reset();
  backend_.fill(guarded_inputs(), kInputGuard);
  for (int i = 0; i < input_count_; ++i) {
    if (source_.pixels.empty()) {
      backend_.generate(input(i), {wanted.extent, wanted.texture, random_bits(wanted.seed, i)});
    } else {
      backend_.copy(input(i), source_.pixels.data(), source_.pixels.size());
    }
  }
  checksum_ = backend_.checksum(guarded_inputs());
}

void Workspace::solve(const ProblemPointer& problem) {
  load_inputs(*problem);
  if (solved_ == problem) return;
  solved_ = nullptr;
  Inputs arrays = {};
  for (int i = 0; i < input_count_; ++i) arrays.at(i) = input(i);
  problem->solve(arrays, truth_.data());
  if (has_magnitudes(*problem)) {
    problem->solve_magnitudes(arrays,
                              reinterpret_cast<double*>(truth_.data() + problem->truth_bytes()));
  }
  solved_ = problem;
}

void Workspace::copy_truth(const ProblemPointer& problem) {
  if (solved_ == problem && host_->solved_ == problem) return;
  host_->reserve(*problem, 0, true);
  host_->solve(problem);
  backend_.copy(truth_.data(), host_->truth_.data(),
                problem->truth_bytes() * (has_magnitudes(*problem) ? 2 : 1));
  solved_ = problem;
}

// With no negative input, the truth is its own magnitude.
bool Workspace::has_magnitudes(const Problem& problem) const {
  return problem.accuracy && (!source_.pixels.empty() || problem.texture != Texture::terrain);
}

double Workspace::mean_magnitude() {
  if (host_ != nullptr) return host_->mean_magnitude();
  if (!mean_magnitude_) {
    mean_magnitude_ = mean_magnitude_of(input(0), generator_.extent);
  }
  return *mean_magnitude_;
}

Buffers Workspace::buffers(BlockShape block) const {
  const std::int64_t pitch = generator_.extent.row_elements();
  Buffers buffers = {{}, pitch, output(), pitch, {scratch_.data(), scratch_bytes_}, block};
  for (int i = 0; i < input_count_; ++i) buffers.inputs.at(i) = input(i);
  return buffers;
}

std::vector<std::span<std::byte>> Workspace::arrays() const {
  return {{input(0), guarded_inputs().size() - 2 * kGuardBytes},
          {output(), solved_->bytes_moved() / 2},
          {scratch_.data(), scratch_bytes_}};
}

Comparison Workspace::comparison() const {
  const std::byte* const magnitudes = truth_.data() + solved_->truth_bytes();
  return {.extent = solved_->extent,
          .output = output(),
          .truth = truth_.data(),
          .rounded = solved_->accuracy.has_value(),
          .magnitudes =
              has_magnitudes(*solved_) ? reinterpret_cast<const double*>(magnitudes) : nullptr,
          .reversed = reversed_};
}

Comparison Workspace::comparison_on_host(std::vector<std::byte>& copy) const {
  copy.resize(solved_->extent.bytes());
  backend_.copy(copy.data(), output(), copy.size());
  Comparison result = host_ == nullptr ? comparison() : host_->comparison();
  result.output = copy.data();
  result.reversed = reversed_;
  return result;
}

void Workspace::reverse_inputs() {
  for (int i = 0; i < input_count_; ++i) backend_.reverse(input(i), generator_.extent);
  reversed_ = !reversed_;
}

void Workspace::guard_output() {
  backend_.fill({output_.data(), kGuardBytes}, kOutputGuard);
  backend_.fill({output() + generator_.extent.bytes(), kGuardBytes}, kOutputGuard);
}

bool Workspace::is_output_guard_intact() const {
  std::vector<std::byte> guards(2 * kGuardBytes);
  backend_.copy(guards.data(), output_.data(), kGuardBytes);
  backend_.copy(&guards[kGuardBytes], output() + generator_.extent.bytes(), kGuardBytes);
  return std::ranges::count(guards, kOutputGuard) == std::ssize(guards);
}

bool Workspace::are_inputs_intact() {
  if (backend_.checksum(guarded_inputs()) != checksum_) input_count_ = 0;
  return input_count_ != 0;
}

std::byte* Workspace::input(int index) const {
  return inputs_.data() + kGuardBytes + index * stride_of(generator_.extent);
}

std::byte* Workspace::output() const {
  return output_.data() + kGuardBytes;
}

std::span<std::byte> Workspace::guarded_inputs() const {
  return {inputs_.data(), input(input_count_)};
}

}  // namespace stencils::harness
