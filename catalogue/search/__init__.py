"""Splitting a census into work units and running them. Only the kernels import numba."""
