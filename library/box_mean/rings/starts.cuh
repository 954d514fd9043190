// Where the first column of each row lies in the ring. A row is copied in aligned vectors, so that
// follows from its address, which only its loader knows.
#pragma once

#include <cuda_runtime.h>

#include "library/box_mean/rings/arguments.cuh"

namespace stencils::rings {

/// The place of a byte in shared memory, in the form that takes the fewest instructions to read
/// from: the place of its word, above the bits by which it is shifted in that.
struct Start {
  static constexpr int kShiftBits = 8;

  Word bits;

  static constexpr Start at(int place) {
    return {
        static_cast<Word>((place & -kWordBytes) << kShiftBits | 8 * (place & (kWordBytes - 1)))};
  }
  [[nodiscard]] constexpr int word() const { return static_cast<int>(bits >> kShiftBits); }
  [[nodiscard]] constexpr int place() const {
    return word() + static_cast<int>(bits / 8 % kWordBytes);
  }
};

struct alignas(kVectorBytes) StepStarts {
  Start rows[kStepRows];
};

/// A loader's side of the two tables. Its first lane writes one, and the rest the other.
class StartWriter {
 public:
  explicit __device__ __forceinline__ StartWriter(const Layout& layout)
      : layout_(layout),
        table_(unhoistable(layout.starts + (threadIdx.x == 0 ? 0 : kWordBytes * layout.ring_rows))),
        later_(unhoistable(threadIdx.x == 0 ? 0 : +layout.to_last_use)) {}

  __device__ __forceinline__ void write(int row, int place) const {
    const int index = in_ring(row + later_, layout_.ring_rows);
    in_shared<Start>(table_)[index] = Start::at(place);
  }

  [[nodiscard]] __device__ __forceinline__ int place_of(int row) const {
    return in_shared<Start>(layout_.starts)[row].place();
  }

 private:
  const Layout& layout_;
  int table_;
  int later_;
};

}  // namespace stencils::rings
