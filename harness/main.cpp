#include "harness/program.hpp"

int main(int argc, char** argv) {
  return stencils::harness::run_program(argc, argv);
}
