"""The search for the objects of the plane, which grows each from one cell."""
