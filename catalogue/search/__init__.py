"""The searches, and how they are estimated and run. Only the kernels import numba."""
