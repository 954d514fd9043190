# stencils_shim: the library and the variants, compiled as plain C++ against the shim.
option(STENCILS_REQUIRE_SHIM "Fail if the CPU shim's tests cannot be built" OFF)

find_package(Boost QUIET CONFIG COMPONENTS context)
if(NOT TARGET Boost::context)
  if(STENCILS_REQUIRE_SHIM)
    message(FATAL_ERROR "The CPU shim needs Boost.Context (libboost-context-dev)")
  endif()
  message(STATUS "Boost.Context not found: the kernels will not be tested on the CPU")
  return()
endif()

file(GLOB_RECURSE candidates CONFIGURE_DEPENDS
     ${stencils_SOURCE_DIR}/library/*.cpp ${stencils_SOURCE_DIR}/library/*.cu
     ${stencils_SOURCE_DIR}/variants/*.cpp ${stencils_SOURCE_DIR}/variants/*.cu)
# What needs textures or one of NVIDIA's libraries is tested on the GPU alone.
set(shim_sources ${CMAKE_CURRENT_LIST_DIR}/threads.cpp ${CMAKE_CURRENT_LIST_DIR}/jit.cpp)
list(FILTER candidates EXCLUDE REGEX "/library/jit/[^/]*$")
foreach(file IN LISTS candidates)
  file(STRINGS ${file} gpu_only REGEX "#include .*(thrust/|cub/|npp|cudnn)|cudaTextureObject_t")
  if(NOT gpu_only)
    list(APPEND shim_sources ${file})
  endif()
endforeach()
list(FILTER candidates INCLUDE REGEX "[.]cu$")
set_source_files_properties(${candidates} PROPERTIES LANGUAGE CXX)

add_library(stencils_shim OBJECT ${shim_sources})
stencils_target_defaults(stencils_shim)
stencils_merge_folders(stencils_shim EXCEPT "^variants/")
# nvcc includes CUDA's header by itself.
stencils_precompile_headers(stencils_shim cuda_runtime.h)
get_target_property(precompiled stencils_shim PRECOMPILE_HEADERS)
if(NOT precompiled)
  set_source_files_properties(${candidates} PROPERTIES COMPILE_OPTIONS "-include;cuda_runtime.h")
endif()
target_include_directories(stencils_shim BEFORE PUBLIC ${CMAKE_CURRENT_LIST_DIR}/include)
target_compile_definitions(stencils_shim PUBLIC STENCILS_SHIM)
# Kernels read pixels through vector types, as CUDA allows. -Og builds the hundreds of unrolled
# instances several times faster than -O2.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(stencils_shim PUBLIC ${sanitizers} -Og -g1 -fno-strict-aliasing
                       -Wno-unknown-pragmas -Wno-maybe-uninitialized)
# The scheduler touches no pixel, and under the sanitizers it would take most of a test's time.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/threads.cpp PROPERTIES
                            COMPILE_OPTIONS "-O2;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)
# The kernels that jit.cpp compiles find the shim in the program that loads them.
target_link_options(stencils_shim PUBLIC ${sanitizers} -rdynamic)
target_link_libraries(stencils_shim PUBLIC Boost::context OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

string(JOIN " " compiler "'${CMAKE_CXX_COMPILER}'" -std=c++20 -shared -fPIC -fno-strict-aliasing
       ${sanitizers} "-I'${CMAKE_CURRENT_LIST_DIR}/include'" "-I'${stencils_SOURCE_DIR}'"
       "-I'${stencils_SOURCE_DIR}/include'")
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/jit.cpp PROPERTIES
                            COMPILE_DEFINITIONS "STENCILS_SHIM_COMPILER=\"${compiler}\"")
