"""Running tasks, on threads or on Dask."""
