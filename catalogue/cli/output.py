"""Tables, facts and pictures, which go to standard output."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich import box
from rich.table import Table
from rich.text import Text

from ..figures import counted
from ..formats.writing import Record, write_csv, write_json
from ..life.board import Board, drawn
from ..life.grid import Plane, Walls, wall_names
from ..patterns.pattern import FIELDS, Kind, Pattern
from ..patterns.wording import facts_of, parts_text
from ..questions.coverage import Counts, Tally
from .messages import console, plain


def picture(board: Board) -> str:
    """A board in half blocks, two rows to a line; in plain letters where those cannot be shown."""
    if not console().encoding.startswith("utf"):
        return "\n".join(drawn(board, ".", "O"))
    pairs = zip_longest(board[::2].tolist(), board[1::2].tolist(), fillvalue=[0] * board.shape[1])
    lines = (zip(upper, lower, strict=True) for upper, lower in pairs)
    return "\n".join("".join(" ▀▄█"[top + 2 * bottom] for top, bottom in line) for line in lines)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], spaced: bool = False
) -> None:
    """Numbers are set to the right, and a column with nothing in it is left out."""
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        leading=int(spaced),
    )
    columns = [c for c in zip(headings, *rows, strict=True) if any(v is not None for v in c[1:])]
    for heading, *values in columns:
        numbers = all(isinstance(value, int | float | None) for value in values)
        whole = numbers or any(isinstance(value, Text) for value in values)
        table.add_column(
            str(heading), justify="right" if numbers else "left", overflow="fold", no_wrap=whole
        )
    for row in list(zip(*columns, strict=True))[1:]:
        table.add_row(*map(_cell, row))
    sys.stdout.flush()  # Rich would do this itself, and exit if the pipe is closed.
    with (screen := console()).capture() as captured:
        screen.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_records(records: Iterable[Record], format: str, fields: Sequence[str] = FIELDS) -> None:
    """As JSON, or else as CSV. That has these `fields` even if there is no record."""
    if format == "json":
        write_json(records, sys.stdout)
    else:
        write_csv(records, sys.stdout, fields)


def _cell(value: object) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, int | float):
        return Text(f"{round(value, 2):,}")
    return Text("" if value is None else plain(value))


def print_tally(tally: Tally, spaceships: bool = False) -> None:
    if rows := tally.by_period():
        shown = 2 if spaceships or isinstance(tally.grid, Plane) else None  # They have no cycles.
        print_table((tally.by, *Counts._fields[1:shown]), (row[:shown] for row in rows))


def summary(tally: Tally, spaceships: bool = False) -> str:
    if spaceships:
        return counted(sum(tally.patterns.values()), "spaceship")
    patterns = counted(sum(tally.patterns.values()), "pattern")
    if isinstance(tally.grid, Plane):
        return patterns
    return f"{patterns}, {counted(tally.boards, 'recurring board')}"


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
