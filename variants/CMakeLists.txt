# Objects, not an archive: nothing refers to a variant but its own registration.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(stencils_variants OBJECT ${sources})
stencils_target_defaults(stencils_variants)
target_link_libraries(stencils_variants PUBLIC stencils CUDA::cudart_static)
