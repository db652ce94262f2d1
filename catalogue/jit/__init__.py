"""Compiling, caching, vectors and circuits. It knows nothing of Life."""
