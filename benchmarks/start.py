"""How long the first commands take, against the last release.

    python benchmarks/start.py

Both are installed afresh beside the same libraries. Times are CPU seconds of the whole command, the
least of a few runs taken in turn. A *cold* run has an empty cache of kernels.
"""

import sys
import tempfile
from pathlib import Path

from measuring import RELEASE, conclude, installed, run

SMALL, LARGER = "populate --rows 4 --cols 4", "populate --rows 6 --cols 6"
# Each command, and whether it is run cold.
CASES = [
    (SMALL, True),
    (f"{SMALL} --rule HighLife", True),
    (LARGER, True),
    ("--help", False),
    ("query --period 2", False),
    ("show toad", False),
]
MOST = 1.1  # times the release's


def seconds(package: Path, command: str, cold: bool) -> float:
    with tempfile.TemporaryDirectory() as empty:
        stored = Path(empty) if command.startswith("populate") else package
        return run(
            *(sys.executable, "-m", "lifecat", *command.split()),
            PYTHONPATH=str(package),
            NUMBA_CACHE_DIR=empty if cold else str(package / "kernels"),
            LIFECAT_DB=str(stored / "lifecat.db"),
        ).cpu_seconds


def main() -> None:
    targets = {}
    with tempfile.TemporaryDirectory() as folder:
        now, release = installed(Path(folder)), installed(Path(folder), RELEASE)
        for package in (now, release):
            run(
                *(sys.executable, "-m", "lifecat", *SMALL.split(), "--db", package / "lifecat.db"),
                PYTHONPATH=str(package),
                NUMBA_CACHE_DIR=str(package / "kernels"),
            )
        print(f"{'':50}{'now':>8}{RELEASE:>9}{'ratio':>7}")
        for command, cold in CASES:
            pairs = [
                (seconds(now, command, cold), seconds(release, command, cold))
                for _ in range(2 if command == LARGER else 5)
            ]
            ours, theirs = map(min, zip(*pairs, strict=True))
            label = command + (", cold" if cold else "")
            print(f"{label:50}{ours:8.2f}{theirs:9.2f}{ours / theirs:7.2f}", flush=True)
            targets[f"{label} at {MOST}×"] = ours <= MOST * theirs
    conclude(targets)


if __name__ == "__main__":
    main()
