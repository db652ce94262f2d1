"""Golly's macrocell files: a quadtree, with a line for each distinct node and the root last.

In a file with a timeline, a line `#FRAME index node` names the root of each frame.
"""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from ..errors import quoted
from ..life.board import Board, extent
from .drawing import Drawing, Setting, check_extent, on_grid, parse_setting, stacked
from .lines import Lines, damaged, log, numbered, on_line, printable
from .textgrid import picture_row

_DEEPEST, _TILE = 256, 6  # levels; a node of level n is 2ⁿ cells wide
_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = re.compile(r"[0-9]{1,4}(?:\s+[0-9]{1,9}){4}")

Bounds = tuple[int, int, int, int]
"""Top, left, bottom and right."""


class _Node(NamedTuple):
    level: int
    bounds: Bounds | None  # of its live cells
    cells: Board | None = None  # of a leaf
    quarters: tuple[int, ...] = ()


def read_macrocell(lines: Lines) -> Drawing:
    setting, title, where, nodes = Setting(), None, 0, [_Node(0, None)]
    timeline, first_frame = False, None
    for number, line in islice(numbered(lines), 1, None):
        if line.startswith("#FRAMES"):
            timeline = True
        elif line.startswith("#FRAME "):
            first_frame = _frame(number, line, nodes)
            break
        elif line.startswith("#R"):
            with on_line(where := number):
                setting = parse_setting(line[2:])
        elif line.startswith("#N"):
            title = printable(line[2:]) or None
        elif not line.startswith("#"):
            nodes.append(_node(number, line, nodes, setting))
    index, last = first_frame or len(nodes) - 1, len(lines)
    if len(nodes) == 1:
        raise damaged(last, "no cells follow the header; copy the whole pattern")
    if first_frame:
        log.warning("The file holds a timeline; only its first frame was read.")
    elif timeline:
        raise damaged(last, "the timeline has no #FRAME line; copy the whole pattern")
    elif unused := set(range(1, index)).difference(*(node.quarters for node in nodes)):
        raise damaged(last, f"node {min(unused)} is part of nothing; copy the whole pattern")
    root = nodes[index]
    top, left, bottom, right = root.bounds or (0, 0, 0, 0)
    check_extent(last, bottom - top, right - left)
    board, half = _painted(nodes, index), 1 << root.level - 1
    return Drawing(
        "macrocell",
        on_grid(board, setting.grid, left - half, top - half + 1, where),
        setting,
        title,
    )


def _frame(number: int, line: str, nodes: list[_Node]) -> int:
    """The root of the first frame."""
    match = re.fullmatch(r"#FRAME\s+0\s+([0-9]{1,9})", line)
    if not (match and 0 < int(match[1]) < len(nodes)):
        raise damaged(number, f"{quoted(line)} names no cells for frame 0; copy the whole pattern")
    return int(match[1])


def _node(number: int, line: str, nodes: list[_Node], setting: Setting) -> _Node:
    if _LEAF.fullmatch(line):
        return _leaf(3, stacked([picture_row(number, row) for row in line.split("$")]))
    if not _NODE.fullmatch(line):
        raise damaged(number, f"{quoted(line)} is not a node of a macrocell file")
    level, *quarters = map(int, line.split())
    if level == 1 and (setting.history or max(quarters) <= 1):
        return _leaf(1, np.reshape(quarters, (2, 2)) % 2 == 1)
    if not 1 < level <= _DEEPEST or any(
        n and (n >= len(nodes) or nodes[n].level != level - 1) for n in quarters
    ):
        raise damaged(number, "the node does not fit those before it, or has more than two states")
    parts = [
        (bounds[0] + down, bounds[1] + across, bounds[2] + down, bounds[3] + across)
        for n, (down, across) in zip(quarters, _corners(level), strict=True)
        if (bounds := nodes[n].bounds)
    ]
    tops, lefts, bottoms, rights = zip(*parts or [(0, 0, 0, 0)], strict=True)
    bounds = (min(tops), min(lefts), max(bottoms), max(rights)) if parts else None
    return _Node(level, bounds, quarters=tuple(quarters))


def _leaf(level: int, cells: Board) -> _Node:
    rows, cols = extent(cells)
    bounds = (rows.start, cols.start, rows.stop, cols.stop) if cells.any() else None
    return _Node(level, bounds, cells[rows, cols])


def _corners(level: int) -> Iterator[tuple[int, ...]]:
    return product((0, 1 << level - 1), repeat=2)


def _painted(nodes: list[_Node], root: int) -> Board:
    """A node's live cells, cropped. Only small nodes are kept, as large ones are seldom reused."""
    tiles: dict[int, Board] = {}

    def paint(n: int) -> Board:
        level, bounds, cells, quarters = nodes[n]
        if cells is not None or n in tiles:
            return tiles[n] if cells is None else cells
        top, left, bottom, right = bounds or (0, 0, 0, 0)
        board = np.zeros((bottom - top, right - left), bool)
        for quarter, (down, across) in zip(quarters, _corners(level), strict=True):
            if its := nodes[quarter].bounds:
                row, col, part = down + its[0] - top, across + its[1] - left, paint(quarter)
                board[row : row + len(part), col : col + part.shape[1]] = part
        return tiles.setdefault(n, board) if level <= _TILE else board

    return paint(root)
