"""Do our apgcodes agree with python-lifelib's, on every free pattern of a census?

    pip install python-lifelib    # it compiles C++ on first use
    python benchmarks/apgcodes.py [ROWS COLS]

Each pattern is handed to lifelib as RLE, and lifelib finds the period and the code for itself.
"""

import sys
import tempfile
from pathlib import Path

import lifelib

from lifecat import Catalogue, lookup
from lifecat.patterns.names import entries


def main(rows: int = 6, cols: int = 6) -> int:
    with tempfile.TemporaryDirectory() as folder, Catalogue(Path(folder, "c.db")) as catalogue:
        catalogue.populate(rows, cols)
        census = list(catalogue.query(rows=rows, cols=cols, free=True))
    tree = lifelib.load_rules("b3s23").lifetree()
    groups = {f"free {rows}×{cols}": census, "named": [lookup(id) for id in entries()]}
    faults = 0
    for label, patterns in groups.items():
        codes = {pattern.id: tree.pattern(pattern.rle).apgcode for pattern in patterns}
        differing = {ours: theirs for ours, theirs in codes.items() if ours != theirs}
        for ours, theirs in differing.items():
            print(f"ours {ours}, lifelib's {theirs}")
        print(f"{len(codes) - len(differing)} of {len(codes)} {label} patterns agree")
        faults += len(differing) + (not codes)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
