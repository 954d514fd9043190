// A classic mistake: 16 bits hold 257 white pixels, so it is right up to radius 7 and no further.
//
//   bench_stencils --kernel examples/kernels/narrow_sum.cu --radius 7,8

#include <stdint.h>

__global__ void blur(const uint8_t* in, uint8_t* out, int width, int height, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const int left = max(x - radius, 0);
  const int top = max(y - radius, 0);
  const int columns = min(x + radius + 1, width) - left;
  const int count = columns * (min(y + radius + 1, height) - top);
  uint16_t sum = 0;
  for (int k = 0; k < count; ++k) sum += in[(top + k / columns) * width + left + k % columns];
  out[y * width + x] = sum / count;
}
