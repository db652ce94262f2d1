"""A pattern's properties and phases, for the terminal."""

import shutil
from collections.abc import Iterable

from ..life.board import Board, drawn
from ..life.details import parts_text
from ..life.grid import Topology
from ..life.pattern import Displacement, Kind, Pattern
from ..life.walls import wall_names
from .output import console, counted, plain

Fact = tuple[str, object]

_MOST_PHASES = 32
_MOST_ROWS = 64


def print_facts(facts: Iterable[Fact]) -> None:
    """A label and a value to a line. A value of None is left out."""
    given = [(label, value) for label, value in facts if value is not None]
    width = max(len(label) for label, _ in given)
    for label, value in given:
        shown = f"{round(value, 3):g}" if isinstance(value, float) else plain(value)
        print(f"{label:<{width}}  {shown}")


def movement(displacement: Displacement | None) -> str | None:
    if displacement is None:
        return None
    rows, cols, generations = displacement
    steps = [
        f"{abs(rows)} {'down' if rows > 0 else 'up'}" * bool(rows),
        f"{abs(cols)} {'right' if cols > 0 else 'left'}" * bool(cols),
    ]
    return f"{' and '.join(filter(None, steps))} in {counted(generations, 'generation')}"


def what(pattern: Pattern) -> str:
    if pattern.topology is Topology.PLANE:
        return "spaceship"
    if pattern.displacement:
        return "pattern that travels round its torus"
    where = "torus" if pattern.torus else "free" if pattern.free else "walled"
    return f"{where} {'still life' if pattern.period == 1 else 'oscillator'}"


def properties(p: Pattern, parts: Iterable[Pattern] = ()) -> list[Fact]:
    """What the catalogue stores, and the parts if they are given."""
    stays = p.topology is not Topology.PLANE
    split = parts_text(parts) if p.kind is not Kind.SINGLE else ""
    range_ = f" to {p.greatest_population}" * (p.greatest_population > p.population)
    return [
        ("size", f"{p.height}×{p.width}" if stays else None),
        ("walls", ", ".join(wall_names(p.walls)) or "none" if stays and not p.torus else None),
        ("population", f"{p.population}{range_}"),
        ("kind", f"{p.kind}: {split}" if split else p.kind),
        ("symmetry", p.symmetry),
        ("mod", p.mod),
        ("heat", float(p.heat)),
        ("volatility", float(p.volatility) if stays else None),
    ]


def presence(catalogued: bool | None) -> str:
    return {True: "yes", False: "no", None: "no catalogue to look in"}[catalogued]


def print_phases(pattern: Pattern, most: int = _MOST_PHASES) -> None:
    """The phases side by side, in as many bands as the terminal needs."""
    room = shutil.get_terminal_size((100, 24)).columns
    if 2 * pattern.width + 1 > room or pattern.height > _MOST_ROWS:
        print("It is too large to draw here; export it as svg or gif.\n")
        return
    panels = [_panel(time, board, pattern) for time, board in enumerate(pattern.first_phases(most))]
    width = max(len(line) for panel in panels for line in panel) + 3
    across = max(1, (room + 3) // width)
    for first in range(0, len(panels), across):
        for lines in zip(*panels[first : first + across], strict=True):
            print("".join(line.ljust(width) for line in lines).rstrip())
        print()
    if rest := pattern.period - len(panels):
        print(f"... and {counted(rest, 'more phase')}; evolve prints them all.\n")


def _panel(time: int, board: Board, pattern: Pattern) -> list[str]:
    """One phase under its number, with its walls."""
    marks = "·●│─" if console().encoding.startswith("utf") else ".O|-"
    cells = str.maketrans("x@|-", marks)
    walls = wall_names(pattern.walls)
    left, right = "| " * ("left" in walls), " |" * ("right" in walls)
    rows = [left + " ".join(row) + right for row in drawn(board)]
    bar = ["-" * len(rows[0])]
    rows = bar * ("top" in walls) + rows + bar * ("bottom" in walls)
    return [str(time)] * (pattern.period > 1) + [row.translate(cells) for row in rows]
