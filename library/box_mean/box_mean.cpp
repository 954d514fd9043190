#include "stencils/box_mean.hpp"

#include <optional>
#include <string>
#include <type_traits>

#include "library/box_mean/bands/bands.hpp"
#include "library/box_mean/choice.hpp"
#include "library/box_mean/job.hpp"
#include "library/box_mean/panels/panels.hpp"
#include "library/box_mean/rings/rings.hpp"
#include "library/box_mean/stacks/stacks.hpp"
#include "library/box_mean/strips/strips.hpp"
#include "library/box_mean/sweep/sweep.hpp"
#include "library/box_mean/tiles/tiles.hpp"
#include "library/box_mean/two_pass/two_pass.hpp"
#include "library/box_mean/validate.hpp"
#include "library/device/stream_memory.hpp"

namespace stencils {
namespace {

using Scratch = std::optional<std::span<std::byte>>;

std::size_t given_bytes(const Scratch& scratch) {
  return scratch && scratch->data() != nullptr ? scratch->size() : 0;
}

/// Calls `enqueue` with `bytes` of the caller's scratch memory, or else of the library's.
template <class Enqueue>
void with_scratch(std::size_t bytes, const Scratch& scratch, Stream stream, Enqueue enqueue) {
  if (scratch) {
    if (given_bytes(scratch) < bytes) {
      throw InvalidArgument("box_mean: the scratch memory has " +
                            std::to_string(given_bytes(scratch)) + " bytes, and this call needs " +
                            std::to_string(bytes) + " (see box_mean_scratch_bytes)");
    }
    enqueue(scratch->data());
    return;
  }
  enqueue(StreamMemory(bytes, stream).data());
}

/// Along an axis of one pixel, every border but `zero` only repeats that pixel.
template <class T>
Job<T> simplified(Job<T> job) {
  for (Axis* axis : {&job.x, &job.y}) {
    if (axis->size == 1 && axis->border != Border::zero) *axis = make_axis(1, 0, axis->border);
  }
  return job;
}

/// The fastest kernel, unless that needs memory which is not at hand, and another does not.
template <class T>
Choice choose_for(const Job<T>& job, const Scratch& scratch, Stream stream) {
  const Choice fastest = choose(job);
  if (fastest.scratch_bytes <= given_bytes(scratch)) return fastest;
  if (!scratch && StreamMemory::is_cheap(stream)) return fastest;
  return choose_within(job, given_bytes(scratch)).value_or(fastest);
}

template <class T>
void run(ImageBatch<const T> in, ImageBatch<T> out, const BoxMeanOptions& options,
         const Scratch& scratch, Stream stream) {
  validate(in, out, options);
  if (is_empty(in)) return;
  const Job<T> job = simplified(make_job(in, out, options));
  const Choice choice = choose_for(job, scratch, stream);
  switch (choice.kernel) {
    case Kernel::strips:
      return strips::run(job, stream);
    case Kernel::tiles:
      return tiles::run(tiles::laid_in_rows(job), stream);
    case Kernel::stacks:
      if constexpr (sizeof(T) == 1) stacks::run(job, choice.stacks, stream);
      return;
    case Kernel::panels:
      return panels::run(job, choice.panels, stream);
    case Kernel::rings:
      if constexpr (sizeof(T) == 1) rings::run(job, choice.rings, stream);
      return;
    case Kernel::sweep:
      return sweep::run(job, choice.sweep, stream);
    case Kernel::bands:
      return with_scratch(choice.scratch_bytes, scratch, stream, [&](std::byte* memory) {
        bands::run(job, choice.bands, memory, stream);
      });
    case Kernel::two_pass:
      return with_scratch(choice.scratch_bytes, scratch, stream, [&](std::byte* memory) {
        two_pass::run(job, two_pass::FloatSums::doubles, memory, stream);
      });
  }
}

}  // namespace

template <BoxMeanPixel T>
std::size_t box_mean_scratch_bytes(ImageBatch<const T> in, const BoxMeanOptions& options) {
  validate_problem(in, options);
  if (is_empty(in)) return 0;
  const ImageBatch<T> dense = dense_batch(
      dense_view<T>(nullptr, in.first.width, in.first.height, in.first.channels), in.count);
  Job<T> job = simplified(make_job<T>(dense, dense, options));
  const std::size_t for_dense = choose(job).scratch_bytes;
  // It must also do for rows and images that lie too far apart for some kernels.
  constexpr std::int64_t kFar = (std::int64_t{1} << 31) + 1;
  job.in.pitch = job.out.pitch = job.batch.in_stride = job.batch.out_stride = kFar;
  return choose_within(job, for_dense) ? for_dense : choose(job).scratch_bytes;
}

template <BoxMeanPixel T>
void box_mean(std::type_identity_t<ImageBatch<const T>> in, ImageBatch<T> out,
              const BoxMeanOptions& options, Stream stream) {
  run(in, out, options, std::nullopt, stream);
}

template <BoxMeanPixel T>
void box_mean(std::type_identity_t<ImageBatch<const T>> in, ImageBatch<T> out,
              const BoxMeanOptions& options, std::span<std::byte> scratch, Stream stream) {
  run(in, out, options, scratch, stream);
}

#define STENCILS_INSTANTIATE(T)                                                                 \
  template std::size_t box_mean_scratch_bytes<T>(ImageBatch<const T>, const BoxMeanOptions&);   \
  template void box_mean<T>(ImageBatch<const T>, ImageBatch<T>, const BoxMeanOptions&, Stream); \
  template void box_mean<T>(ImageBatch<const T>, ImageBatch<T>, const BoxMeanOptions&,          \
                            std::span<std::byte>, Stream);
STENCILS_FOR_EACH_PIXEL_TYPE(STENCILS_INSTANTIATE)
#undef STENCILS_INSTANTIATE

void box_mean(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out,
              const BoxMeanOptions& options, Stream stream) {
  run<std::uint8_t>({in}, {out}, options, std::nullopt, stream);
}

void box_mean(ImageView<const std::uint8_t> in, ImageView<std::uint8_t> out,
              const BoxMeanOptions& options, std::span<std::byte> scratch, Stream stream) {
  run<std::uint8_t>({in}, {out}, options, scratch, stream);
}

std::size_t box_mean_scratch_bytes(ImageView<const std::uint8_t> in,
                                   const BoxMeanOptions& options) {
  return box_mean_scratch_bytes(ImageBatch<const std::uint8_t>{in}, options);
}

void box_mean(ImageView<const std::uint16_t> in, ImageView<std::uint16_t> out,
              const BoxMeanOptions& options, Stream stream) {
  run<std::uint16_t>({in}, {out}, options, std::nullopt, stream);
}

void box_mean(ImageView<const std::uint16_t> in, ImageView<std::uint16_t> out,
              const BoxMeanOptions& options, std::span<std::byte> scratch, Stream stream) {
  run<std::uint16_t>({in}, {out}, options, scratch, stream);
}

std::size_t box_mean_scratch_bytes(ImageView<const std::uint16_t> in,
                                   const BoxMeanOptions& options) {
  return box_mean_scratch_bytes(ImageBatch<const std::uint16_t>{in}, options);
}

void box_mean(ImageView<const float> in, ImageView<float> out, const BoxMeanOptions& options,
              Stream stream) {
  run<float>({in}, {out}, options, std::nullopt, stream);
}

void box_mean(ImageView<const float> in, ImageView<float> out, const BoxMeanOptions& options,
              std::span<std::byte> scratch, Stream stream) {
  run<float>({in}, {out}, options, scratch, stream);
}

std::size_t box_mean_scratch_bytes(ImageView<const float> in, const BoxMeanOptions& options) {
  return box_mean_scratch_bytes(ImageBatch<const float>{in}, options);
}

}  // namespace stencils
