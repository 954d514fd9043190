// Blurs a small image on the CPU and, where there is one, on the GPU.

#include <cuda_runtime.h>

#include <iostream>
#include <numeric>
#include <stdexcept>
#include <stencils/stencils.hpp>
#include <vector>

namespace {

constexpr int kWidth = 5;
constexpr int kHeight = 5;
constexpr stencils::BoxMeanOptions kOptions{.radius = 2, .border = stencils::Border::valid};

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

std::vector<float> blur_on_cpu(const std::vector<float>& image) {
  std::vector<float> blurred(image.size());
  stencils::cpu::box_mean(stencils::dense_view(image.data(), kWidth, kHeight),
                          stencils::dense_view(blurred.data(), kWidth, kHeight), kOptions);
  return blurred;
}

std::vector<float> blur_on_gpu(const std::vector<float>& image) {
  const std::size_t bytes = image.size() * sizeof(float);
  float* in = nullptr;
  float* out = nullptr;
  check(cudaMalloc(&in, bytes));
  check(cudaMalloc(&out, bytes));
  check(cudaMemcpy(in, image.data(), bytes, cudaMemcpyHostToDevice));

  // This only enqueues the work, here on the default stream. The copy below waits for it.
  stencils::box_mean(stencils::dense_view(in, kWidth, kHeight),
                     stencils::dense_view(out, kWidth, kHeight), kOptions);

  std::vector<float> blurred(image.size());
  check(cudaMemcpy(blurred.data(), out, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(in));
  check(cudaFree(out));
  return blurred;
}

void print_first_row(const char* processor, const std::vector<float>& image) {
  std::cout << processor << ':';
  for (int x = 0; x < kWidth; ++x) std::cout << ' ' << image[x];
  std::cout << '\n';
}

}  // namespace

int main() try {
  std::vector<float> image(kWidth * kHeight);
  std::iota(image.begin(), image.end(), 1.0F);
  print_first_row("cpu", blur_on_cpu(image));

  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0) {
    print_first_row("gpu", blur_on_gpu(image));
  } else {
    std::cout << "gpu: none here\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
