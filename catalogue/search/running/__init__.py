"""Work units, and running them on threads or on Dask."""
