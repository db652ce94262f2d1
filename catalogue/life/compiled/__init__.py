"""Canonical forms, ids and properties in batches. Importing this package imports numba."""
