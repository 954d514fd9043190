// A right kernel to start from: one thread a pixel, and a mean of the neighbours that exist.
//
//   bench_stencils --kernel examples/kernels/blur.cu

__global__ void blur(const float* in, float* out, int width, int height, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float sum = 0;
  int count = 0;
  for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); ++row) {
    for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); ++column) {
      sum += in[row * width + column];
      ++count;
    }
  }
  out[y * width + x] = sum / count;
}
