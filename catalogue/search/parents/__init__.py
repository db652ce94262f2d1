"""Running Life backwards with a SAT solver. Only `solving.py` imports the solver."""
