"""The fates of 6×6 against `baseline.c`'s census of the same grid, on one core.

    python benchmarks/fates.py [DB]

Ours are the CPU seconds of the whole command with its kernels compiled: the census, the fates and
the Gardens of Eden. The torus is also held to the counts published on the conwaylife.com forums.
"""

import sys
import tempfile
from pathlib import Path

from lifecat import Catalogue
from lifecat.life.grid import Grid
from measuring import baseline_seconds, conclude, lifecat

GRIDS = Grid(6, 6), Grid(6, 6, "torus")
PUBLISHED = {
    **{1: 58_627_717_276, 2: 8_637_890_028, 3: 1296, 4: 445_302_288, 6: 37_948_536},
    **{8: 4_077_936, 12: 202_887_504, 24: 763_651_872},
}


def main(kept: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = Path(kept or Path(folder, "fates.db"))
        for grid in GRIDS:
            options = "fates", "--rows", 6, "--topology", grid.topology, "--jobs", 1
            lifecat(*options, "--cols", 5, "--db", Path(folder, "compiling.db"))
            theirs = baseline_seconds(6, 6, grid.topology)
            ours = lifecat(*options, "--cols", 6, "--db", db)
            ratio = ours.cpu_seconds / theirs
            print(
                f"{grid}: {ours.cpu_seconds:.0f} s, {ratio:.3f} of {theirs:.0f} s;",
                f"{ours.memory / 1e6:.0f} MB",
            )
        with Catalogue(db) as catalogue:
            (torus,) = catalogue.fates(6, 6, topology="torus")
    ends = torus.ends | {1: torus.ends[1] + torus.die_out}
    conclude({"the published counts": (ends, torus.longest_transient) == (PUBLISHED, 90)})


if __name__ == "__main__":
    main(*sys.argv[1:])
