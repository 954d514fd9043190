#pragma once

struct CUstream_st;

namespace stencils {

/// The same type as `cudaStream_t`, named here so that the headers need no CUDA toolkit.
using Stream = CUstream_st*;

}  // namespace stencils
