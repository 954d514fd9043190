# The same tests run twice: on the GPU, and on the CPU under the shim and the sanitizers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

add_executable(kernel_tests ${sources})
stencils_target_defaults(kernel_tests)
target_link_libraries(kernel_tests PRIVATE stencils_variants stencils_reference GTest::gtest_main)
gtest_discover_tests(kernel_tests TEST_PREFIX gpu. DISCOVERY_MODE PRE_TEST PROPERTIES LABELS gpu)

include(${stencils_SOURCE_DIR}/tests/shim/Shim.cmake)
if(TARGET stencils_shim)
  add_executable(kernel_shim_tests ${sources})
  stencils_target_defaults(kernel_shim_tests)
  target_link_libraries(kernel_shim_tests PRIVATE stencils_shim stencils_reference GTest::gtest_main)
  gtest_discover_tests(kernel_shim_tests TEST_PREFIX shim. DISCOVERY_MODE PRE_TEST
                       PROPERTIES LABELS shim)
endif()
