"""Canonical forms, ids and properties in batches. Its modules import numba."""
