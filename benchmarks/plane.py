"""Fates on the plane, as multiples of B: the CPU time of `baseline.c` for the bounded 5×6 grid.

    python benchmarks/plane.py [soups] [life] [tlife] [leaplife] [explosive] [ships]

Ours are the CPU seconds of the whole command on one core, with its kernels compiled. The first
four jobs are the default. `explosive` sets estimates beside the time taken. `ships` holds each box
of `tests/data/ships.jsonl` to its spaceships, and takes hours.
"""

import json
import sys
import tempfile
from pathlib import Path

from lifecat import Catalogue, PlaneFates, identify
from measuring import baseline_seconds, conclude, lifecat

JOBS = {
    "soups": [("Life", 16, 16, 100_000)],
    "life": [("Life", 5, 5, None)],
    "tlife": [("tlife", 5, 5, None)],
    "leaplife": [("LeapLife", 5, 5, None)],
    "explosive": [("B2/S", 4, 4, None), ("B34/S34", 4, 5, None), ("B2/S", 32, 32, 10_000)],
}
CATAGOLUE = {
    **{"xs4_33": 30.89, "xp2_7": 28.69, "xs6_696": 16.37, "xq4_153": 8.78, "xs7_2596": 4.83},
    **{"xs5_253": 4.47, "xs6_356": 3.08, "xs4_252": 0.97, "xs8_6996": 0.95},
}
SHIPS = Path(__file__).parents[1] / "tests" / "data" / "ships.jsonl"
CALLAHAN = "3obo$o$3b2o$b2obo$obobo!"


def timed(db: Path, yardstick: float, rule: str, rows: int, cols: int, sample: int | None):
    options = {"topology": "plane", "rule": rule, "jobs": 1}
    command = "fates", *(word for key, x in options.items() for word in (f"--{key}", x))
    lifecat(*command, "--rows", 2, "--cols", 2, "--db", db.with_name("compiling.db"))
    with Catalogue(db) as catalogue:
        (estimate,) = catalogue.estimate_fates(rows, cols, sample=sample, **options)
        size = "--rows", rows, "--cols", cols, *(("--sample", sample) if sample else ())
        ours = lifecat(*command, *size, "--db", db)
        print(
            f"{estimate.question}: {ours.cpu_seconds:.1f} s, {ours.cpu_seconds / yardstick:.2f} B;",
            f"estimated at {estimate.seconds:.1f} s; {ours.memory / 1e6:.0f} MB",
            flush=True,
        )
        return catalogue.fates(rows, cols, sample=sample, **options)[0]


def has_catagolues_shares(fates: PlaneFates) -> bool:
    """Within three standard errors, and the rounding of the published figures."""
    return all(
        abs(fates.objects[id] / fates.all_objects - per_cent / 100)
        < 3 * fates.standard_errors[id] + 5e-5
        for id, per_cent in CATAGOLUE.items()
    )


def has_callahans_start(fates: PlaneFates) -> bool:
    growth = identify(CALLAHAN).growth
    return any(fates.growth_of(each) == growth for each in fates.unsettled_starts)


def has_golden_ships(db: Path, line: dict) -> bool:
    box = {key: line[key] for key in ("rows", "cols", "rule")}
    with Catalogue(db) as catalogue:
        catalogue.fates(topology="plane", yes=True, **box)
        found = catalogue.query(spaceships=True, **box)
        ships = {p.id: list(p.displacement.lengths) for p in found}
        print(box, ships, flush=True)
        return ships == line["ships"] and catalogue.coverage(spaceships=True, **box).complete


def main(jobs: list[str]) -> None:
    checks, yardstick = {}, baseline_seconds(5, 6)
    print(f"B is {yardstick:.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "plane.db")
        for job in jobs or list(JOBS)[:4]:
            if job == "ships":
                for line in SHIPS.read_text().splitlines():
                    checks[line] = has_golden_ships(db, json.loads(line))
                continue
            fates, *_ = [timed(db, yardstick, *each) for each in JOBS[job]]
            if job == "soups":
                checks["Catagolue's shares"] = has_catagolues_shares(fates)
            if job == "life":
                checks["Callahan's start grows"] = has_callahans_start(fates)
    conclude(checks)


if __name__ == "__main__":
    main(sys.argv[1:])
