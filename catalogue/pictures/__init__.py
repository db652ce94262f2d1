"""Boards as pictures. It knows nothing of patterns, so that a pattern can draw itself."""
