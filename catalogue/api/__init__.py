"""The Python API: all that the commands do."""
