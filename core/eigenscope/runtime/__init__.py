"""What the algorithms run on: kernels and their cache, SIMD, threads, progress."""
