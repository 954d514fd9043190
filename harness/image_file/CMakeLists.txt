find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG 1.6 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(stencils_image_file STATIC ${sources})
stencils_target_defaults(stencils_image_file)
target_link_libraries(stencils_image_file PRIVATE fmt::fmt JPEG::JPEG PNG::PNG)
