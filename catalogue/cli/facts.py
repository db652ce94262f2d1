"""A pattern's properties and phases, for the terminal."""

import shutil
from collections.abc import Iterable

from ..figures import counted
from ..life.board import Board, drawn
from ..life.walls import wall_names
from ..patterns.pattern import Kind, Pattern
from ..patterns.wording import facts_of, parts_text
from .messages import plain
from .output import console

Fact = tuple[str, object]

_MOST_PHASES = 32
_MOST_ROWS = 64


def print_facts(facts: Iterable[Fact]) -> None:
    """A label and a value to a line. A value of None is left out."""
    given = [(label, value) for label, value in facts if value is not None]
    width = max(len(label) for label, _ in given)
    for label, value in given:
        print(f"{label:<{width}}  {plain(value)}")


def properties(p: Pattern, parts: Iterable[Pattern]) -> list[Fact]:
    """What the catalogue stores about its shape, and its parts."""
    facts = facts_of(p)
    if p.kind is not Kind.SINGLE:
        facts["kind"] += f": {parts_text(parts)}"
    return [fact for fact in facts.items() if fact[0] not in ("rule", "period", "moves")]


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
    left, right = ("| " if "left" in walls else ""), (" |" if "right" in walls else "")
    rows = [left + " ".join(row) + right for row in drawn(board)]
    bar = ["-" * len(rows[0])]
    rows = (bar if "top" in walls else []) + rows + (bar if "bottom" in walls else [])
    return ([str(time)] if pattern.period > 1 else []) + [row.translate(cells) for row in rows]
