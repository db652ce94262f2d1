"""The search for spaceships against `baseline.c` and against CaDiCaL, on one core.

    python benchmarks/ships.py

The large box is a whole `populate` with its kernel compiled, beside the baseline's census of 5×6.
Its estimate varies from run to run, so the median of several counts. The small boxes are timed as
in `period.py`, and both programs must find the same ships.
"""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from lifecat.life.board import Board
from lifecat.life.grid import Box
from lifecat.questions.scope import Scope
from lifecat.search.cycles import Cycles
from lifecat.search.period.plan import ships_in
from measuring import baseline_seconds, conclude, lifecat
from period import searched
from satisfying import cadical

SMALL = [(Box(5, 16), 3, (1, 0)), (Box(6, 16), 3, (1, 0)), (Box(7, 8), 4, (2, 0))]
RUNS = 7


def whole_command(rows: int, cols: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return lifecat(
            *("populate", "--spaceships", "--rows", rows, "--cols", cols, "--period", 3),
            *("--displacement", "1,0", "--jobs", 1, "--db", Path(folder, "ships.db")),
        ).cpu_seconds


def ids_of(boards: list[Board], box: Box, period: int) -> set[str]:
    return set(ships_in(Cycles(np.array(boards), np.full(len(boards), period)), box)["id"])


def main() -> None:
    whole_command(4, 4)  # compile
    searched(Box(3, 3), Scope(2, spaceships=True))
    runs = [(whole_command(8, 18), baseline_seconds(5, 6)) for _ in range(RUNS)]
    ours, theirs = map(median, zip(*runs, strict=True))
    shares = [whole / baseline for whole, baseline in runs]
    alone, _ = searched(Box(8, 18), Scope(3, spaceships=True, displacement=(1, 0)))
    print(f"8×18, period 3: {ours:.2f} s, {ours / theirs:.2f} of the baseline's {theirs:.1f} s")
    print(f"Single runs: {min(shares):.2f} to {max(shares):.2f}")
    print(f"The search alone: {alone:.2f} s, {alone / theirs:.2f}")
    checks = {}
    for box, period, move in SMALL:
        ours, found = searched(box, Scope(period, spaceships=True, displacement=move))
        times, listed = zip(
            *(cadical(box, period, True, m) for m in (move, move[::-1])), strict=True
        )
        ships, gain = ids_of(found, box, period), sum(times) / ours
        print(
            f"{box.size}, period {period}: {len(ships)} ships in {ours:.3f} s;",
            f"CaDiCaL {sum(times):.1f} s, {gain:.0f}×",
            flush=True,
        )
        checks[f"{box.size}: the same ships"] = ships == ids_of(listed[0] + listed[1], box, period)
    conclude(checks)


if __name__ == "__main__":
    main()
