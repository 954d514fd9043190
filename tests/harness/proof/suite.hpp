#pragma once

#include <vector>

#include "stencils/problem.hpp"
#include "tests/harness/proof/kernels.hpp"

namespace proof {

struct Entry {
  const char* name;
  Way way;
  stencils::ElementType type;
  /// A regular expression for its reason; null for a right kernel.
  const char* reason;
  /// The least radius of `kRadii` at which it is wrong.
  int wrong_from = 1;
};

inline constexpr const char* kRadii = "1,9";
inline constexpr auto kF32 = stencils::ElementType::f32;
inline constexpr auto kU8 = stencils::ElementType::u8;
inline constexpr auto kI32 = stencils::ElementType::i32;

inline const std::vector<Entry> kBlurs = {
    {"plain", Way::plain, kF32, nullptr},
    {"plain_bytes", Way::plain, kU8, nullptr},
    {"backwards_in_double", Way::backwards_in_double, kF32, nullptr},
    {"reciprocal", Way::reciprocal, kF32, nullptr},
    {"weighted_taps", Way::weighted_taps, kF32, nullptr},
    {"mean_of_means", Way::mean_of_means, kF32, nullptr},
    {"compensated", Way::compensated, kF32, nullptr},
    {"sliding", Way::running_sum, kF32, nullptr},

    {"full_divisor", Way::full_divisor, kF32,
     "^on 1x1 .*along the edges.*divides by the full window"},
    {"clamps", Way::clamps, kU8, "along the edges.*--border replicate"},
    {"no_column_test", Way::no_column_test, kF32, "left and right edges.*next row"},
    {"reads_past_last_row", Way::reads_past_last_row, kU8, "bottom edge.*reads outside the image"},
    {"reads_a_nan", Way::reads_past_last_row, kF32, "bottom edge.*reads outside the image"},
    {"in_place", Way::in_place, kF32, "cause: it writes into its input"},
    {"skips_last_column", Way::skips_last_column, kU8, "right edge.*leaves pixels unwritten"},
    {"swapped", Way::swapped, kF32, "swaps width and height"},
    {"sum_of_8_bits", Way::sum_of_8_bits, kU8, "overflows its accumulator of 8"},
    {"sum_of_16_bits", Way::sum_of_16_bits, kU8, "overflows its accumulator of 16", 9},
    {"rounds", Way::rounds, kU8, "everywhere.*rounds where it should truncate"},
    {"truncated_reciprocal", Way::reciprocal, kU8, "reciprocal", 9},
    {"short_loops", Way::short_loops, kF32, "stop one short"},
    {"no_centre", Way::no_centre, kF32, "leaves out the centre"},
    {"skips_row_0", Way::skips_row_0, kU8, "row 0 and column 0"},
    {"radius_too_wide", Way::radius_too_wide, kF32, "blurs with radius (2|10)"},
    {"one_corner_tap_missing", Way::one_corner_tap_missing, kU8, "wrong"},
    {"one_tap_doubled", Way::one_tap_doubled, kF32, "wrong"},
    {"window_shifted", Way::window_shifted, kU8, "wrong"},
    {"tap_missing_at_seams", Way::tap_missing_at_seams, kF32, "seams"},
    {"corners_only", Way::corners_only, kF32, "in the corners"},
    {"half_precision", Way::half_precision, kF32, "too little precision"},
    {"count_off_by_one", Way::count_off_by_one, kF32, "away from the edges"},
    {"skips_zeros", Way::skips_zeros, kF32, "wrong"},
    {"absolute_values", Way::absolute_values, kF32, "wrong"},
    {"adds_to_output", Way::adds_to_output, kU8, "starts as zeros"},
    {"adds_to_floats", Way::adds_to_output, kF32, "starts as zeros"},
    {"no_guard", Way::no_guard, kF32, "multiple of the block .16x16.*--whole-blocks"},
    {"guard_off_by_one", Way::guard_off_by_one, kU8, "writes outside"},
    {"short_index", Way::short_index, kU8, "wrong"},
    {"clamps_large_values", Way::clamps_large_values, kF32, "wrong"},
    {"integer_sum", Way::integer_sum, kF32, "wrong"},
    {"drops_a_read", Way::drops_a_read, kF32, "unmapped memory.*reads outside the image"},
    {"one_pixel_of_many", Way::one_pixel_of_many, kF32, "x=20 y=17"},
};

inline const std::vector<Entry> kProducts = {
    {"product_of_floats", Way::plain, kF32, nullptr},
    {"product_of_integers", Way::plain, kI32, nullptr},

    {"adds", Way::adds, kI32, "adds where it should multiply"},
    {"two_of_three", Way::two_of_three, kF32, "leaves out the third"},
    {"right_to_left", Way::right_to_left, kF32, "right to left"},
    {"through_float", Way::through_float, kI32, "wrong"},
    {"misses_the_tail", Way::misses_the_tail, kI32, "unwritten"},
    {"flushes_denormals", Way::flushes_denormals, kF32, "special values"},
    {"saturates", Way::saturates, kI32, "wrong"},
    {"no_count_test", Way::no_guard, kI32, "multiple of the block"},
};

}  // namespace proof
