# Looks for a peer library in the toolkit, under ${name}_ROOT and in the usual places. Where it is
# found, stencils_variants links it and SOURCES are compiled with STENCILS_HAVE_${name}.
function(stencils_use_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "" HEADER "LIBRARIES;SOURCES")
  option(STENCILS_USE_${name} "Build the variants that call ${name}, if it is found" ON)
  if(NOT STENCILS_USE_${name})
    return()
  endif()

  set(roots ${${name}_ROOT} $ENV{${name}_ROOT})
  find_path(STENCILS_${name}_INCLUDE_DIR ${peer_HEADER}
            HINTS ${roots} ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES include)
  set(found ${STENCILS_${name}_INCLUDE_DIR})
  set(libraries)
  foreach(library IN LISTS peer_LIBRARIES)
    find_library(STENCILS_${library}_LIBRARY ${library}
                 HINTS ${roots} ${CUDAToolkit_LIBRARY_DIR} PATH_SUFFIXES lib lib64)
    list(APPEND libraries ${STENCILS_${library}_LIBRARY})
    if(NOT STENCILS_${library}_LIBRARY)
      set(found FALSE)
    endif()
  endforeach()
  if(NOT found)
    message(STATUS "${name} was not found, so its variants are unavailable (set ${name}_ROOT)")
    return()
  endif()

  message(STATUS "Found ${name}: ${libraries}")
  set_property(SOURCE ${peer_SOURCES} APPEND PROPERTY COMPILE_DEFINITIONS STENCILS_HAVE_${name})
  # For these sources alone, as the folder may hold the headers of another toolkit too.
  if(NOT STENCILS_${name}_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    set_property(SOURCE ${peer_SOURCES} APPEND PROPERTY COMPILE_OPTIONS
                 -isystem ${STENCILS_${name}_INCLUDE_DIR})
  endif()
  target_link_libraries(stencils_variants PUBLIC ${libraries})
  # Unlike CMake's own run path, this one survives installation.
  list(GET libraries 0 library)
  cmake_path(GET library PARENT_PATH folder)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    target_link_options(stencils_variants INTERFACE "LINKER:-rpath,${folder}")
  endif()
endfunction()
