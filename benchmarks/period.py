"""The search by period against CaDiCaL, and how far it reaches.

    python benchmarks/period.py [--all]
    python benchmarks/period.py --reach SECONDS [--periods P ...] [--all]

Each row says whether it lists the free cycles or all of them. Times are CPU seconds on one core.
CaDiCaL's are for solving and blocking, without building the formula. The search's include making
the plan, but not compiling the kernel. It lists each pattern about once, where CaDiCaL lists every
placement: the patterns are afterwards counted out into boards, untimed, and the two must agree.
"""

import argparse
import math
import sys
import time
from functools import partial
from itertools import count
from pkgutil import resolve_name

from lifecat.life.board import Board
from lifecat.life.grid import Grid
from lifecat.patterns.names import pattern_through
from lifecat.patterns.pattern import Pattern
from lifecat.questions.scope import Question, Scope
from lifecat.run.plans import EFFORT
from lifecat.search.table import search_for
from satisfying import cadical

CASES = [(6, 2, True), (6, 2, False), (7, 2, True), (6, 3, True), (6, 3, False)]


def searched(grid: Grid, scope: Scope, seconds: float = math.inf) -> tuple[float, list[Board]]:
    """The CPU seconds of a search and the boards that it found. It stops after `seconds`."""
    began, boards = time.process_time(), []
    question = Question(grid, scope)
    for progress in resolve_name(search_for(question).code).plan(question).advances(EFFORT):
        boards += list(progress.found.boards)
        if time.process_time() - began > seconds:
            break
    return time.process_time() - began, boards


def patterns_of(boards: list[Board], grid: Grid, period: int) -> set[Pattern]:
    return {pattern_through(board, period, grid.rule, False) for board in boards}


def compare(cases: list[tuple[int, int, bool]]) -> None:
    row = "{:<6}{:<7}{:>7}{:>10}{:>9}{:>12}{:>11}{:>8}"
    heads = "grid", "cycles", "period", "patterns", "boards", "CaDiCaL s", "search s", "ratio"
    print(row.format(*heads))
    for side, period, free in cases:
        grid = Grid(side, side)
        ours, found = searched(grid, Scope(period, free))
        patterns = patterns_of(found, grid, period)
        boards = period * sum(pattern.cycles_on(grid) for pattern in patterns)
        theirs, solutions = cadical(grid, period, free)
        if boards != len(solutions):
            raise SystemExit(
                f"{grid}, period {period}: {boards} boards; CaDiCaL has {len(solutions)}"
            )
        counts = grid.size, "free" if free else "all", period, len(patterns), boards
        times = f"{theirs:.2f}", f"{ours:.4f}", f"{theirs / ours:.0f}×"
        print(row.format(*counts, *times))


def reach(period: int, free: bool, seconds: float) -> None:
    """Grow the grid a side at a time until a search takes longer than `seconds`."""
    row, times = "{:<7}{:<7}{:>7}{:>10}  {}", []
    print(row.format("grid", "cycles", "period", "patterns", "search s"))
    for sides in count(10):
        grid = Grid(sides // 2, sides - sides // 2)
        show = partial(row.format, grid.size, "free" if free else "all", period)
        # Steps to an oblong and to a square alternate, and each grows the time as the last such.
        guess = times[-1] * times[-2] / times[-3] if len(times) > 4 else 0
        if guess > 1.5 * seconds:
            print(show("", f"not run: about {guess:.0f} by extrapolation"))
            return
        result = searched(grid, Scope(period, free), seconds)
        if result[0] > seconds:
            print(show("", f"stopped after {seconds:g}"))
            return
        times.append(result[0])
        print(show(len(patterns_of(result[1], grid, period)), f"{times[-1]:.2f}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--all", action="store_true", help="walled cycles too, on every grid")
    parser.add_argument("--reach", type=float, metavar="SECONDS", help="the time for each grid")
    parser.add_argument("--periods", type=int, nargs="+", default=[3, 4], help="for --reach")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    searched(Grid(3, 3), Scope(2))  # compile
    if options.reach is None:
        compare(CASES + ([(7, 2, False)] if options.all else []))
    else:
        for period in options.periods:
            reach(period, not options.all, options.reach)


if __name__ == "__main__":
    main()
