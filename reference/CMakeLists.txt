file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(stencils_reference STATIC ${sources})
stencils_target_defaults(stencils_reference)
target_link_libraries(stencils_reference PRIVATE OpenMP::OpenMP_CXX)
