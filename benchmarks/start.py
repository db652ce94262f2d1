"""How long the first commands take.

    python benchmarks/start.py

Times are CPU seconds of the whole command, the least of a few runs. A *cold* run has an empty cache
of kernels.
"""

import sys
import tempfile
from pathlib import Path

from measuring import conclude, lifecat, run

SMALL, LARGER = "populate --rows 4 --cols 4", "populate --rows 6 --cols 6"
COLD = SMALL, f"{SMALL} --rule HighLife", LARGER
WARM = "--help", "query --period 2", "show toad"


def seconds(command: str, stored: Path) -> float:
    with tempfile.TemporaryDirectory() as empty:
        places = {"LIFECAT_DB": str(stored)}
        if command in COLD:
            places = {"LIFECAT_DB": str(Path(empty, "lifecat.db")), "NUMBA_CACHE_DIR": empty}
        return run(sys.executable, "-m", "lifecat", *command.split(), **places).cpu_seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        lifecat(*SMALL.split(), "--db", stored := Path(folder, "lifecat.db"))
        for command in (*COLD, *WARM):
            least = min(seconds(command, stored) for _ in range(2 if command == LARGER else 5))
            label = f"{command}, cold" if command in COLD else command
            print(f"{label:50}{least:8.2f}", flush=True)
    conclude()


if __name__ == "__main__":
    main()
