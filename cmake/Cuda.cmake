# Enables CUDA. Unless the user names architectures, it builds for this machine's GPUs, or without
# one for a portable list.

# Machine code also runs on later minor versions, so 80 serves 86 and 89; the PTX of 90 serves all
# that is newer. Each entry compiles every kernel once more.
set(stencils_portable_architectures 75-real 80-real 90)

# Sets `result` to the architectures of the GPUs here, or to nothing unless nvcc knows them all.
function(stencils_local_architectures result)
  set(${result} "" PARENT_SCOPE)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET TIMEOUT 30)
  if(failed)
    return()
  endif()
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${capabilities}")
  list(TRANSFORM architectures REPLACE "\\." "")
  list(REMOVE_DUPLICATES architectures)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  foreach(architecture IN LISTS architectures)
    if(NOT known MATCHES "sm_${architecture}\n")
      message(WARNING "CUDA ${CMAKE_CUDA_COMPILER_VERSION} has no sm_${architecture} for this "
                      "machine's GPU. A newer GPU will run PTX; an older one needs an older CUDA.")
      return()
    endif()
  endforeach()
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

# NVIDIA's packages do not put nvcc on the PATH.
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(stencils_nvcc nvcc NO_CACHE HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT
               PATHS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
  if(NOT stencils_nvcc)
    message(FATAL_ERROR "nvcc is missing. Install the CUDA Toolkit, 12 or later, or set CUDACXX.")
  endif()
  set(CMAKE_CUDA_COMPILER ${stencils_nvcc} CACHE FILEPATH "The CUDA compiler" FORCE)
endif()

if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  enable_language(CUDA)
else()
  # A plain variable keeps the choice out of the cache, so it follows a change of GPU.
  set(CMAKE_CUDA_ARCHITECTURES 75)
  enable_language(CUDA)
  stencils_local_architectures(CMAKE_CUDA_ARCHITECTURES)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES ${stencils_portable_architectures})
  endif()
endif()
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")

if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "${CMAKE_CUDA_COMPILER} is CUDA ${CMAKE_CUDA_COMPILER_VERSION}, which has "
                      "no C++20. Install CUDA 12 or later, or set CUDACXX to its nvcc.")
endif()
find_package(CUDAToolkit REQUIRED)

# CMake learnt nvcc's C++20 flag in 3.25.2, and Debian 12 has 3.25.1.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
