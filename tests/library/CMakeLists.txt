add_executable(library_tests box_mean_refusal_test.cpp product_refusal_test.cpp
               stencil_refusal_test.cpp host_test.cpp
               batch_test.cpp outer_product_test.cpp plan_test.cpp released_test.cpp)
stencils_target_defaults(library_tests)
target_link_libraries(library_tests PRIVATE stencils stencils_reference GTest::gtest_main)
gtest_discover_tests(library_tests TEST_PREFIX library. DISCOVERY_MODE PRE_TEST)

add_executable(library_gpu_tests stream_test.cpp stencil_stream_test.cpp)
stencils_target_defaults(library_gpu_tests)
target_link_libraries(library_gpu_tests PRIVATE
  stencils stencils_reference CUDA::cudart_static GTest::gtest_main)
# One of them reads the device's free memory, which other processes change.
gtest_discover_tests(library_gpu_tests TEST_PREFIX gpu.library. DISCOVERY_MODE PRE_TEST
                     PROPERTIES LABELS gpu RUN_SERIAL ON)

add_library(walk_instances OBJECT walk_instances.cu)
stencils_target_defaults(walk_instances)
target_link_libraries(walk_instances PRIVATE stencils CUDA::cudart_static)

# tests/install builds the example as its users do. Here it gets the warnings and the lint.
add_executable(library_example ${stencils_SOURCE_DIR}/examples/library/blur.cpp)
stencils_target_defaults(library_example)
target_link_libraries(library_example PRIVATE stencils CUDA::cudart_static)
add_test(NAME library.example COMMAND library_example)
set_tests_properties(library.example PROPERTIES PASS_REGULAR_EXPRESSION
                     "^cpu: 7 7.5 8 8.5 9\ngpu: (7 7.5 8 8.5 9|none here)\n$")

add_executable(heat_example ${stencils_SOURCE_DIR}/examples/heat/heat.cpp)
stencils_target_defaults(heat_example)
target_link_libraries(heat_example PRIVATE stencils CUDA::cudart_static)
add_test(NAME library.heat_example COMMAND heat_example)
