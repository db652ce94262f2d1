"""Rules, grids, boards, canonical forms, ids and properties: pure values, no I/O."""
