"""The state graph of a small grid, in Graphviz's language, DOT."""

from collections.abc import Iterator

import numpy as np

from ..errors import BadInputError
from ..life.board import Board, drawn, step
from ..life.grid import Grid, Place
from ..life.start import Start, settle
from ..life.symmetry import images_of
from ..patterns.reached import pattern_reached
from ..pictures.scene import RULED, WALL

MOST_CELLS = 16

_MARKS = str.maketrans("x@", "□■")


def state_graph(grid: Place) -> str:
    """A node for each board up to the grid's symmetries, with an arrow to what it turns into.

    A node is named by the least of its boards, as a number whose highest bit is the top left cell.
    Each cycle is in a frame with its name. The period there is the true one: a blinker is one node.
    """
    if not isinstance(grid, Grid):
        raise BadInputError("a state graph needs a grid; use the `topology` bounded or torus")
    if grid.cells > MOST_CELLS:
        raise BadInputError(
            f"a state graph takes at most {MOST_CELLS} cells, and {grid.size} has {grid.cells}; "
            "choose a smaller grid"
        )
    bits = 1 << np.arange(grid.cells, dtype=np.int32)[::-1].reshape(grid.rows, grid.cols)
    boards = np.arange(1 << grid.cells)[:, None, None] & bits > 0
    least = np.min([np.tensordot(boards, image) for image in images_of(bits, grid.torus)], axis=0)
    nodes = np.unique(least)
    later = least[np.tensordot(step(boards[nodes], grid.rule, grid.torus), bits)]
    arrows = dict(zip(nodes.tolist(), later.tolist(), strict=True))
    lines = [
        f'label="{grid.size} {grid.topology}, {grid.rule.label}: boards up to symmetry"',
        'labelloc=t nodesep=.08 ranksep=.4 fontname="sans-serif"',
        f'node [shape=box margin=.04 width=0 height=0 color="{RULED}"]',
        "node [fontname=monospace fontsize=10] edge [arrowsize=.6]",
    ]
    for cycle in _cycles(arrows):
        frame = f'label="{_name_of(boards[cycle[0]], grid)}" labelloc=b color="{WALL}"'
        lines.append(f"subgraph cluster_{cycle[0]} {{{frame} {' '.join(map(str, cycle))}}}")
    for node, successor in arrows.items():
        picture = r"\n".join(map(" ".join, drawn(boards[node]))).translate(_MARKS)
        lines.append(f'{node} [label="{picture}"] {node} -> {successor}')
    return "\n  ".join(["digraph {", *lines]) + "\n}\n"


def _cycles(arrows: dict[int, int]) -> Iterator[list[int]]:
    seen = set()
    for node in arrows:
        path = []
        while node not in seen:
            seen.add(node)
            path.append(node)
            node = arrows[node]
        if node in path:
            yield path[path.index(node) :]


def _name_of(board: Board, grid: Grid) -> str:
    start = Start(board, grid.topology, grid.rule)
    if not (p := pattern_reached(start, settle(start, 1 << grid.cells))):
        return "empty"
    return (p.name or p.id) + (f", period {p.period}" if p.period > 1 else "")
