"""The search across rules against `baseline.c`, on one core.

    python benchmarks/evolutions.py

Each figure is the processor time of a whole command, run in this process so that start-up is left
out. B is the baseline's census of 5×6. EnumPattEvo was measured apart from this, in the same unit.
"""

import gc
import io
import time
from contextlib import redirect_stderr, redirect_stdout
from statistics import median

from lifecat.cli.app import run
from measuring import baseline_seconds, conclude

SEARCHES = {
    "glider --rows 4 --cols 4 --period 1-4": (2_006, 0.48),
    "3o! --rows 5 --cols 5": (51_154, 0.61),
}
"""Each with its number of evolutions, and EnumPattEvo's time in B."""

RUNS = 3


def timed(options: str) -> tuple[float, str]:
    """The median time of a command, and its messages."""
    times = []
    for _ in range(RUNS):
        began = time.process_time()
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as messages:
            run(["rules", *options.split(), "--jobs", "1"])
        times.append(time.process_time() - began)
    return median(times), messages.getvalue()


def main() -> None:
    gc.set_threshold(50_000)  # as the command does
    timed("o! --rows 1 --cols 1")  # compile
    baseline, checks = baseline_seconds(5, 6), {}
    print(f"B is {baseline:.1f} s")
    for options, (evolutions, theirs) in SEARCHES.items():
        counting, counted = timed(f"{options} --count")
        listing, listed = timed(f"{options} --format json")
        print(
            f"{options}: counted in {counting:.3f} s, {counting / baseline:.3f} B,",
            f"{theirs * baseline / counting:.0f} times as fast as EnumPattEvo;",
            f"found and listed at {evolutions / listing:,.0f} a second",
        )
        total = f"{evolutions:,} evolutions"
        checks[f"{options} has {total}"] = total in counted and total in listed
    conclude(checks)


if __name__ == "__main__":
    main()
