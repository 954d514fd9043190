# Configures only where the system can build everything. scripts/toolchain.sh asks this, and not
# the real project, so that a mistake in a CMakeLists.txt does not set off a large download.
cmake_minimum_required(VERSION 3.25)
project(stencils_probe LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "GCC ${CMAKE_CXX_COMPILER_VERSION} is too old. Install g++ 12 or later.")
endif()
set(STENCILS_BUILD_BENCH ON)
option(STENCILS_BUILD_TESTS "Build the tests" ON)
include(../Dependencies.cmake)
include(../Cuda.cmake)
if(NOT TARGET CUDA::nvrtc)
  message(FATAL_ERROR "The CUDA Toolkit lacks NVRTC. Install its cuda-nvrtc-dev package.")
endif()
