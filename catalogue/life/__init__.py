"""Rules, grids, boards and their symmetries, and running one board."""
