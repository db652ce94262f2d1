"""Compiling, caching, vectors and circuits. This package knows nothing of Life."""
