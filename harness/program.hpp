#pragma once

namespace stencils::harness {

/// All of `bench_stencils`, over the variants that are linked in. Returns the exit code.
int run_program(int argc, const char* const* argv);

}  // namespace stencils::harness
