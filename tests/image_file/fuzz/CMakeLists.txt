# A project of its own, since libFuzzer needs Clang and the decoders need no CUDA. See
# docs/image-files.md for the commands.
cmake_minimum_required(VERSION 3.25)
project(stencils_fuzz LANGUAGES CXX)

find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

cmake_path(SET stencils_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
include(${stencils_SOURCE_DIR}/cmake/TargetDefaults.cmake)
add_compile_options(-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
add_subdirectory(${stencils_SOURCE_DIR}/harness/image_file image_file)

add_executable(fuzz_decode fuzz_decode.cpp)
stencils_target_defaults(fuzz_decode)
target_link_libraries(fuzz_decode PRIVATE stencils_image_file)
target_link_options(fuzz_decode PRIVATE -fsanitize=fuzzer)

add_executable(write_seeds write_seeds.cpp ../make_file.cpp)
stencils_target_defaults(write_seeds)
target_link_libraries(write_seeds PRIVATE JPEG::JPEG ZLIB::ZLIB)
add_custom_command(TARGET write_seeds POST_BUILD COMMAND write_seeds corpus)
