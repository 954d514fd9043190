# A project of its own: copy this folder to start from it.
#
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX    against an installed stencils
#   cmake -B build -DSTENCILS_GIT_URL=URL        or one that is fetched and built here
cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
project(stencils_example LANGUAGES CXX)

set(STENCILS_GIT_URL "" CACHE STRING "Where to fetch stencils from, if it is not installed")
set(STENCILS_GIT_TAG main CACHE STRING "The commit, tag or branch to fetch")

if(STENCILS_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(stencils GIT_REPOSITORY ${STENCILS_GIT_URL} GIT_TAG ${STENCILS_GIT_TAG})
  FetchContent_MakeAvailable(stencils)
else()
  find_package(stencils 0.1 REQUIRED)
endif()
find_package(CUDAToolkit REQUIRED)  # for the example's own cudaMalloc

add_executable(blur blur.cpp)
target_link_libraries(blur PRIVATE stencils::stencils CUDA::cudart_static)
