"""How long does `identify` take on the plane, in B and beside Golly?

    python benchmarks/identify.py [phases]

B is the CPU time of `baseline.c` for the bounded 5×6 grid. A *command* is the whole of it, with its
kernel compiled. A *call* is of the function, in a process that has made it before. bgolly runs as
many generations, and tells nothing of them. Each time is the least of three.

`phases` also holds each engine to its line of `growth.jsonl`, from 16 seeded phases in turn.
"""

import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from lifecat import evolve, identify
from lifecat.api.identify import random_board
from lifecat.life.run_lengths import rle_of_board
from lifecat.life.symmetry import oriented
from measuring import baseline_seconds, conclude, lifecat, run

GROWTH = Path(__file__).parents[1] / "tests" / "data" / "growth.jsonl"
LINES = [json.loads(line) for line in GROWTH.read_text().splitlines()]
KEYS = "type", "period", "displacement", "output"
TRIES = 3


def call_seconds(file: Path) -> float:
    began = time.process_time()
    identify(file)
    return time.process_time() - began


def report(title: str, file: Path, yardstick: float, *command: str) -> None:
    generations = identify(file).generations
    whole = min(lifecat(*command, file).cpu_seconds for _ in range(TRIES))
    call = min(call_seconds(file) for _ in range(TRIES))
    line = f"{title:32}{generations:12,}{whole:9.2f}{whole / yardstick:7.2f}{call:7.2f}"
    if golly := shutil.which("bgolly"):
        runs = (run(golly, "-q", "-q", "-m", generations, file) for _ in range(TRIES))
        line += f"{min(each.cpu_seconds for each in runs):8.3f}"
    print(line, flush=True)


def is_told(line: dict, board: np.ndarray) -> bool:
    growth = identify(board, rule=line["rule"]).record()["growth"]
    return bool(growth and growth["proved"] and all(growth[key] == line[key] for key in KEYS))


def phase_of(source: str, rule: str, generation: int) -> np.ndarray:
    return next(evolve(source, generation, first=generation, rule=rule))


def main(jobs: list[str]) -> None:
    checks, yardstick, chance = {}, baseline_seconds(5, 6), np.random.default_rng(0)
    starts = [(name, name, "B3/S23") for name in ("rabbits", "Lidka")]
    starts += [(line["title"], line["rle"], line["rule"]) for line in LINES]
    print(f"B is {yardstick:.1f} s\n{'':32} generations  command   in B   call  bgolly")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "start.rle")
        for title, source, rule in starts:
            file.write_text(rle_of_board(phase_of(source, rule, 0), rule))
            report(title, file, yardstick, "identify")
        file.write_text(rle_of_board(random_board(1000, 1000, 1), "B3/S23"))
        report("the post of a 1000×1000 soup", file, yardstick, "export", "--format", "post")
    for line in LINES:
        phases = [0, *chance.integers(line["period"], size=15 if "phases" in jobs else 0).tolist()]
        checks[line["title"]] = all(
            is_told(line, oriented(phase_of(line["rle"], line["rule"], phase), way % 8))
            for way, phase in enumerate(phases)
        )
    conclude(checks)


if __name__ == "__main__":
    main(sys.argv[1:])
