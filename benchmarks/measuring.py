"""What the benchmarks share."""

import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

_TIMER = Path(__file__).resolve().with_name("timer.py")
_BLOCK = 65536  # boards, as in baseline.c
_BLOCKS_TIMED = 4000.618  # not round, so that the stride has no pattern in its bits


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    memory: int  # bytes, at the peak


def run(*command: object, **environment: str) -> Run:
    """Time a command. Its output is dropped, and its messages are shown only if it fails."""
    words = list(map(str, command))
    timed = subprocess.run(
        [sys.executable, _TIMER, *words],
        capture_output=True,
        text=True,
        env=os.environ | environment,
        check=False,
    )
    if timed.returncode:
        sys.exit(f"{timed.stderr}failed: {' '.join(words)}")
    seconds, cpu_seconds, memory = timed.stdout.split()
    return Run(float(seconds), float(cpu_seconds), int(memory))


def lifecat(*arguments: object) -> Run:
    return run(sys.executable, "-m", "lifecat", *arguments)


@contextmanager
def baseline(rows: int, cols: int, topology: str = "bounded") -> Iterator[tuple[Path, int]]:
    """`baseline.c` compiled for a grid under Life, and a stride at which it takes a few seconds."""
    flags = [f"-DROWS={rows}", f"-DCOLS={cols}", *(["-DTORUS"] if topology == "torus" else [])]
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).with_name("baseline.c"), Path(folder, "baseline")
        run("cc", "-O3", "-march=native", *flags, source, "-o", program)
        yield program, int(2 ** (rows * cols) / _BLOCK / _BLOCKS_TIMED) | 1


def baseline_seconds(rows: int, cols: int, topology: str = "bounded") -> float:
    with baseline(rows, cols, topology) as (program, stride):
        return stride * run(program, stride).cpu_seconds


def machine() -> str:
    listing = Path("/proc/cpuinfo")
    text = listing.read_text() if listing.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    vectors = next((f", {flag}" for flag in ("avx512f", "avx2", "asimd") if flag in text), "")
    return f"{name[1] if name else platform.machine()}{vectors}, {os.cpu_count()} cores"


def conclude(checks: dict[str, bool] | None = None) -> None:
    """Name the machine, and fail if the answers that were timed are not right."""
    print(f"\n{machine()}")
    if failed := [check for check, holds in (checks or {}).items() if not holds]:
        sys.exit(f"This does not hold: {'; '.join(failed)}")
