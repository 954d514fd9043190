# Runs at every build, so that the commit is that of the sources and not of the last configuration.
# The file is rewritten only when it changes.
set(commit unknown)
if(EXISTS ${source_dir}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY ${source_dir} RESULT_VARIABLE failed OUTPUT_VARIABLE described
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    set(commit ${described})
  endif()
endif()

file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "harness/machine/build.hpp"

namespace stencils::harness {

const char* const kVersion = "@version@";
const char* const kCommit = "@commit@";
const char* const kBuildType = "@build_type@";
const char* const kGoogleBenchmarkVersion = "@benchmark_version@";

}  // namespace stencils::harness
]])
