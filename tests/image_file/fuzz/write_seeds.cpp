// Writes a sound file of each kind into a folder, for the fuzzer to start from.

#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/image_file/make_file.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: write_seeds FOLDER\n";
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string& file : stencils::image_file::sound_files()) {
    std::ofstream(folder / ("seed" + std::to_string(++number)), std::ios::binary) << file;
  }
}
