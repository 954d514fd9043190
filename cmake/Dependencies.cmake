# Finds what the chosen parts need, and names all that is missing at once.

set(stencils_missing "")
macro(stencils_need debian_package)
  find_package(${ARGN} QUIET)
  if(NOT ${ARGV1}_FOUND)
    list(APPEND stencils_missing ${debian_package})
  endif()
endmacro()

find_package(OpenMP REQUIRED COMPONENTS CXX)
if(STENCILS_BUILD_BENCH)
  stencils_need(libbenchmark-dev benchmark 1.7)
  stencils_need(libcli11-dev CLI11 2.1)
  stencils_need(libfmt-dev fmt 9.1)
  stencils_need(libjpeg-dev JPEG)
  stencils_need(libpng-dev PNG 1.6)
  stencils_need(nlohmann-json3-dev nlohmann_json 3.11)
endif()
if(STENCILS_BUILD_TESTS)
  stencils_need(libgtest-dev GTest)
endif()
if(STENCILS_REQUIRE_SHIM)
  stencils_need(libboost-context-dev Boost CONFIG COMPONENTS context)
endif()

if(stencils_missing)
  list(JOIN stencils_missing " " stencils_missing)
  message(FATAL_ERROR
    "Libraries are missing or too old. On Debian and Ubuntu:\n"
    "  apt install ${stencils_missing}\n"
    "The library alone, with -DSTENCILS_BUILD_BENCH=OFF -DSTENCILS_BUILD_TESTS=OFF, needs none.")
endif()
