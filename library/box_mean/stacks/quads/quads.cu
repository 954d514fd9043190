#include <cstdint>

#include "library/box_mean/stacks/quads/columns.cuh"
#include "library/box_mean/stacks/quads/runs.cuh"
#include "library/box_mean/stacks/stacks.hpp"
#include "library/device/launch.cuh"

namespace stencils::stacks {
namespace quads {
namespace {

/// From rows of means that may be padded. A thread takes the same word in some of them.
template <class T>
__device__ __forceinline__ void copy_words(const Arguments<T>& a, const Columns<T, true>& columns,
                                           T* to, int rows) {
  constexpr int kAtOnce = 4;
  const int walks = a.plan.stack.walks_in_chunk;
  const Byte* const first = in_shared<Byte>(a.plan.layout.means + columns.pair() * kWordBytes);
  Word* own = at_byte<Word>(to, 0) + threadIdx.x;
  const int apart = walks * a.plan.pairs;
  int row = columns.walk() < walks ? columns.walk() : rows;
#pragma unroll 1
  for (; row + (kAtOnce - 1) * walks < rows; row += kAtOnce * walks, own += kAtOnce * apart) {
    Word words[kAtOnce];
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i)
      words[i] = *at_byte<Word>(first, (row + i * walks) * a.means_pitch);
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) own[i * apart] = words[i];
  }
#pragma unroll 1
  for (; row < rows; row += walks, own += apart) *own = *at_byte<Word>(first, row * a.means_pitch);
}

template <class T, bool kInWords>
__global__ void __launch_bounds__(kMostThreads, kResidentThreads / kMostThreads)
    blur_quads(const __grid_constant__ Arguments<T> a) {
  const Stack& stack = a.plan.stack;
  const Layout& layout = a.plan.layout;
  int index = static_cast<int>(blockIdx.x);
  Chunk chunk = start_loading(a.in, stack, index, layout.input);
  if (threadIdx.x == 0) *in_shared<Word>(0) = 0;
  const Columns<T, kInWords> columns(a);
  const Runs<T, kInWords> runs(a);
  wait_for_copies<0>();
  __syncthreads();
#pragma unroll 1
  for (; chunk.rows != 0; index += static_cast<int>(gridDim.x)) {
    columns.sum(index, chunk);
    __syncthreads();
    const Chunk next =
        start_loading(a.in, stack, index + static_cast<int>(gridDim.x), layout.input);
    T* const to = at_byte<T>(a.out, std::int64_t{chunk.first_row} * stack.row_bytes);
    const int means = layout.means + (kInWords ? 0 : misalignment(to, kVectorBytes));
    runs.make(index, chunk, means);
    wait_for_copies<0>();
    __syncthreads();
    if constexpr (kInWords) {
      copy_words(a, columns, to, chunk.rows);
    } else {
      copy_range(to, in_shared<Byte>(means), chunk.rows * stack.row_bytes);
    }
    chunk = next;
  }
}

}  // namespace
}  // namespace quads

template <class T>
void run(const Job<T>& job, const quads::Plan& plan, Stream stream) {
  const int row_bytes = plan.stack.row_bytes;
  const bool in_words = row_bytes % kWordBytes == 0 && rows_are_aligned(job, kWordBytes);
  const quads::Arguments<T> a{
      .in = job.in.data,
      .out = job.out.data,
      .channels = job.in.channels,
      .x = NearAxis(job.x.uncut()),
      .y = NearAxis(job.y),
      .rounding = job.rounding,
      .plan = plan,
      .means_pitch = in_words ? plan.layout.padded_pitch : row_bytes,
  };
  const auto kernel = in_words ? quads::blur_quads<T, true> : quads::blur_quads<T, false>;
  allow_all_shared_memory(kernel);
  launch(kernel, {dim3(plan.blocks), dim3(plan.threads), static_cast<std::size_t>(plan.layout.end)},
         stream, a);
}

template void run(const Job<std::uint16_t>&, const quads::Plan&, Stream);
template void run(const Job<Half>&, const quads::Plan&, Stream);
template void run(const Job<BFloat16>&, const quads::Plan&, Stream);

}  // namespace stencils::stacks
