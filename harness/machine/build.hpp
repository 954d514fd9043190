#pragma once

// Facts about this build, defined in a file that the build writes.
namespace stencils::harness {

extern const char* const kVersion;
extern const char* const kCommit;
extern const char* const kBuildType;
extern const char* const kGoogleBenchmarkVersion;

}  // namespace stencils::harness
