// needs: a GPU
// flags: --border zero
// call: --args in,out,width,height
// verdict: is WRONG
// verdict: reads shared memory before writing it
constexpr int kSide = 32;

// Right wherever shared memory happens to hold zeros.
__global__ void blur(const float* in, float* out, int w, int h) {
  __shared__ float tile[kSide][kSide];
  const int i = threadIdx.x, j = threadIdx.y;
  const int x = blockIdx.x * (kSide - 2) + i - 1, y = blockIdx.y * (kSide - 2) + j - 1;
  const bool is_inside = x >= 0 && x < w && y >= 0 && y < h;
  if (is_inside) tile[j][i] = in[y * w + x];
  __syncthreads();
  if (!is_inside || i % (kSide - 1) == 0 || j % (kSide - 1) == 0) return;
  float sum = 0;
  for (int k = 0; k < 9; ++k) sum += tile[j + k / 3 - 1][i + k % 3 - 1];
  out[y * w + x] = sum / 9;
}
