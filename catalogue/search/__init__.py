"""The searches, and how they are estimated and run.

`kind.py` says what a search must provide, and `table.py` lists them. A search's `__init__.py`
imports its kernels only when they are needed, since numba is slow to import.
"""
