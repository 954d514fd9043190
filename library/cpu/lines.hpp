#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <new>

#include "library/arithmetic.hpp"

// A function so marked is compiled twice, and the loader picks the AVX2 form where the processor
// has it. Clang cannot do that for templates, and only glibc has the loader's part.
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define STENCILS_WITH_AVX2_CLONE [[gnu::target_clones("avx2", "default")]]
#else
#define STENCILS_WITH_AVX2_CLONE
#endif

namespace stencils::cpu {

/// Uninitialised lines that each start on a cache line, as vector stores across two are slow.
template <class Sum>
class LineBuffer {
 public:
  LineBuffer(std::int64_t lines, std::int64_t length)
      : stride_(round_up(length, kCacheLineBytes / sizeof(Sum))),
        sums_(static_cast<Sum*>(::operator new(lines * stride_ * sizeof(Sum), kAlignment))) {}

  Sum* operator[](std::int64_t line) const { return sums_.get() + line * stride_; }

 private:
  static constexpr std::size_t kCacheLineBytes = 64;
  static constexpr std::align_val_t kAlignment{kCacheLineBytes};

  struct Free {
    void operator()(Sum* sums) const { ::operator delete(sums, kAlignment); }
  };

  std::int64_t stride_;
  std::unique_ptr<Sum, Free> sums_;
};

/// Lines added in one pass over memory. More would gain little: the loads set the pace.
inline constexpr int kLinesAtOnce = 4;

template <class In>
using Lines = std::array<const In*, kLinesAtOnce>;

/// `out = base + ` the first `kCount` of `lines`. A null `base` stands for zeros.
/// An input may be `out` itself or start further along it.
template <int kCount, class Sum, class In>
STENCILS_WITH_AVX2_CLONE void add_lines(Sum* out, const Sum* base, const Lines<In>& lines,
                                        std::int64_t length) {
  const auto at = [a = lines[0], b = lines[1], c = lines[2], d = lines[3]](std::int64_t i) {
    Sum sum = 0;
    if constexpr (kCount > 0) sum = a[i];
    if constexpr (kCount > 1) sum += b[i];
    if constexpr (kCount > 2) sum += c[i];
    if constexpr (kCount > 3) sum += d[i];
    return sum;
  };
  if (base == nullptr) {
#pragma omp simd
    for (std::int64_t i = 0; i < length; ++i) out[i] = at(i);
  } else {
#pragma omp simd
    for (std::int64_t i = 0; i < length; ++i) out[i] = base[i] + at(i);
  }
}

/// Adds any number of lines, `kLinesAtOnce` a pass. `out` holds their sum after `finish`.
template <class Sum, class In = Sum>
class LineAdder {
 public:
  /// The sum starts from `base`, which may be `out`, or null for zeros.
  LineAdder(Sum* out, const Sum* base, std::int64_t length)
      : out_(out), base_(base), length_(length) {}

  void add(const In* line) {
    waiting_[count_++] = line;
    if (count_ == kLinesAtOnce) finish();
  }

  void finish() {
    if (count_ == 0 && base_ != out_) add_lines<0>(out_, base_, waiting_, length_);
    if (count_ == 1) add_lines<1>(out_, base_, waiting_, length_);
    if (count_ == 2) add_lines<2>(out_, base_, waiting_, length_);
    if (count_ == 3) add_lines<3>(out_, base_, waiting_, length_);
    if (count_ == 4) add_lines<4>(out_, base_, waiting_, length_);
    base_ = out_;
    count_ = 0;
  }

 private:
  Sum* out_;
  const Sum* base_;
  std::int64_t length_;
  Lines<In> waiting_ = {};
  int count_ = 0;
};

}  // namespace stencils::cpu
