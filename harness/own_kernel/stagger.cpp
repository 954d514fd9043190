#include "harness/own_kernel/stagger.hpp"

#include <fmt/format.h>

#include "harness/support/text.hpp"

namespace stencils::harness {
namespace {

// Longer than it takes to load the largest tile. A barrier may be in a loop, so its pause is less.
constexpr int kStartNanoseconds = 100'000;
constexpr int kBarrierNanoseconds = 10'000;

/// Sleeps 0, 1 or 2 times `nanoseconds`, by the warp's number. Each block has other sleepers.
std::string pause(int nanoseconds) {
  return fmt::format(R"({{
    .reg .u32 %stagger<3>;
    mov.u32 %stagger0, %tid.z;
    mov.u32 %stagger1, %ntid.y;
    mov.u32 %stagger2, %tid.y;
    mad.lo.u32 %stagger0, %stagger0, %stagger1, %stagger2;
    mov.u32 %stagger1, %ntid.x;
    mov.u32 %stagger2, %tid.x;
    mad.lo.u32 %stagger0, %stagger0, %stagger1, %stagger2;
    shr.u32 %stagger0, %stagger0, 5;
    mov.u32 %stagger1, %ctaid.x;
    add.u32 %stagger0, %stagger0, %stagger1;
    rem.u32 %stagger0, %stagger0, 3;
    mul.lo.u32 %stagger0, %stagger0, {};
    nanosleep.u32 %stagger0;
}}
)",
                     nanoseconds);
}

}  // namespace

std::string with_staggered_warps(const std::string& ptx) {
  std::string result;
  bool in_heading = false;
  for (const std::string& line : split(ptx, '\n')) {
    const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
    result += line + "\n";
    in_heading = in_heading || has(".entry ");
    if (in_heading && line == "{") {
      result += pause(kStartNanoseconds);
      in_heading = false;
    }
    if ((has("bar.sync") || has("barrier.sync")) && line.ends_with(';')) {
      result += pause(kBarrierNanoseconds);
    }
  }
  return result;
}

}  // namespace stencils::harness
