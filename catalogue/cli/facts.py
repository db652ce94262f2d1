"""A pattern's properties and phases, for the terminal."""

import shutil
from collections.abc import Iterable

from ..figures import counted
from ..life.board import Board, drawn
from ..life.walls import Walls, wall_names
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
    """Each is under its number, with its walls."""
    if not _fits(pattern.board):
        print("It is too large to draw here; export it as svg or gif.\n")
        return
    phases = pattern.first_phases(most)
    headings = map(str, range(len(phases))) if pattern.period > 1 else [""]
    print_side_by_side(dict(zip(headings, phases, strict=True)), pattern.walls)
    if rest := pattern.period - len(phases):
        print(f"... and {counted(rest, 'more phase')}; evolve prints them all.\n")


def print_side_by_side(boards: dict[str, Board], walls: Walls = 0) -> None:
    """Boards of one size under their headings, in as many bands as the terminal needs."""
    if not all(map(_fits, boards.values())):
        print("It is too large to draw here.\n")
        return
    panels = [_panel(heading, board, walls) for heading, board in boards.items()]
    width = max(len(line) for panel in panels for line in panel) + 3
    across = max(1, (_room() + 3) // width)
    for first in range(0, len(panels), across):
        for lines in zip(*panels[first : first + across], strict=True):
            print("".join(line.ljust(width) for line in lines).rstrip())
        print()


def _room() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def _fits(board: Board) -> bool:
    return 2 * board.shape[1] + 1 <= _room() and len(board) <= _MOST_ROWS


def _panel(heading: str, board: Board, walls: Walls) -> list[str]:
    marks = "·●│─" if console().encoding.startswith("utf") else ".O|-"
    cells = str.maketrans("x@|-", marks)
    sides = wall_names(walls)
    left, right = ("| " if "left" in sides else ""), (" |" if "right" in sides else "")
    rows = [left + " ".join(row) + right for row in drawn(board)]
    bar = ["-" * len(rows[0])]
    rows = (bar if "top" in sides else []) + rows + (bar if "bottom" in sides else [])
    return ([heading] if heading else []) + [row.translate(cells) for row in rows]
