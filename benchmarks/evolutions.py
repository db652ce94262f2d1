"""The search across rules against `baseline.c`, on one core.

    python benchmarks/evolutions.py

Each figure is the processor time of a whole command, less that of one with nothing to search. B is
the baseline's census of 5×6. EnumPattEvo was measured apart from this, in the same unit.
"""

from statistics import median

from measuring import baseline_seconds, conclude, lifecat

GLIDER = ("glider", "--rows", 4, "--cols", 4, "--period", "1-4")
BLINKER = ("3o!", "--rows", 5, "--cols", 5)
COUNTS = {"The glider in 4×4": (GLIDER, 0.48, 0.09), "3o! in 5×5": (BLINKER, 0.61, 0.12)}
"""The options, EnumPattEvo's time and the most that ours may be, both in B."""

BLINKER_EVOLUTIONS, LEAST_RATE = 51_154, 20_000
RUNS = 5


def seconds(options: tuple[object, ...], *output: str) -> float:
    def whole(*search: object) -> float:
        return lifecat("rules", *search, *output, "--jobs", 1).cpu_seconds

    return median(whole(*options) - whole("o!", "--rows", 1, "--cols", 1) for _ in range(RUNS))


def main() -> None:
    lifecat("rules", "o!", "--rows", 1, "--cols", 1)  # compile
    baseline, targets = baseline_seconds(5, 6), {}
    print(f"B is {baseline:.1f} s")
    for name, (options, theirs, most) in COUNTS.items():
        ours = max(seconds(options, "--count"), 0.01)
        print(
            f"{name}: {ours:.2f} s, {ours / baseline:.3f} B,",
            f"{theirs * baseline / ours:.0f} times as fast as EnumPattEvo",
        )
        targets[f"{name} in {most} B"] = ours <= most * baseline
    rate = BLINKER_EVOLUTIONS / seconds(BLINKER, "--format", "json")
    print(f"Finding and listing those of 3o! as JSON: {rate:,.0f} evolutions a second")
    conclude(targets | {f"{LEAST_RATE:,} evolutions a second": rate >= LEAST_RATE})


if __name__ == "__main__":
    main()
