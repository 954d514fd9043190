file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(image_file_tests ${sources})
stencils_target_defaults(image_file_tests)
target_link_libraries(image_file_tests PRIVATE
  stencils_image_file GTest::gtest_main JPEG::JPEG ZLIB::ZLIB)
gtest_discover_tests(image_file_tests TEST_PREFIX image_file.)
