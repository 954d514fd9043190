"""Times the box filters of PyTorch and CuPy as bench_stencils times its variants."""
