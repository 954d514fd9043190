file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(stencils_image_file STATIC ${sources})
stencils_target_defaults(stencils_image_file)
target_link_libraries(stencils_image_file PRIVATE fmt::fmt JPEG::JPEG PNG::PNG)
