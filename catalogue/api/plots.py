"""Plots of sequences, counts and fates. Matplotlib is imported only when one is drawn."""

import os
import textwrap
from collections.abc import Collection
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from more_itertools import all_equal

from ..errors import BadInputError, IncompleteError, LifecatError, path_of, quoted
from ..figures import counted
from ..life.rule import Rule
from ..questions.coverage import Tally
from ..questions.fates import Fates
from ..questions.filter import parse_filter
from .export import writing_file
from .sequence import DEFINITIONS, Sequence

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Record = dict[str, Any]

_PLACES = {"bounded": "bounded grid", "torus": "torus", "plane": "plane"}
_SHARES = {"die_out": "die out", "gardens_of_eden": "Gardens of Eden", "unsettled": "unsettled"}
_MOST_TICKS, _MOST_BARS = 24, 60
_CENTRED: Any = {"ha": "center", "va": "center"}


def check_plot(path: Path | None) -> Path | None:
    """Refuse what would fail, so that no search is run for a plot that cannot be made."""
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BadInputError(f"cannot plot to {quoted(path.name)}; end it in .png, .svg or .pdf")
    if path and not path.parent.is_dir():
        raise BadInputError(f"the folder of {quoted(path)} does not exist; create it first")
    if path and (path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK)):
        raise BadInputError(f"cannot write {quoted(path)}; choose another place")
    if not find_spec("matplotlib"):
        raise LifecatError("a plot needs Matplotlib; install lifecat with its extra: [plots]")
    return path


def plot(
    answer: Sequence | Tally | Fates | list[Tally] | list[Fates] | list[Record],
    file: str | os.PathLike[str] | None = None,
) -> "Figure":
    """Draw what `sequence`, `stats`, `summaries` or `fates` gave, and perhaps save it.

    The `file` is a PNG, SVG or PDF. A list of fates may join several rules and topologies.
    """
    path = check_plot(None if file is None else path_of("`file`", file))
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((8, 5), 150, layout="constrained")
    title = _draw(figure, list(answer) if isinstance(answer, list | tuple) else [answer])
    lines = (textwrap.fill(line, 84) for line in title if line)
    figure.suptitle("\n".join(lines), fontsize=11, parse_math=False, usetex=False)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
    if path:
        with writing_file(path) as stream, rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
            figure.savefig(stream, format=path.suffix[1:].lower())
    return figure


def _draw(figure: "Figure", answers: list[Any]) -> list[str]:
    """This, and each function that it calls, returns the lines of the title."""
    match answers:
        case [Sequence() as sequence]:
            return _terms(figure.subplots(), sequence)
        case [Fates() as fates]:
            return _transients(figure.subplots(), fates)
        case [_, *_] if all(isinstance(each, Fates) for each in answers):
            return _shares(figure.subplots(), answers)
    records = [each.record() if isinstance(each, Tally) else each for each in answers]
    if not records or not all(isinstance(each, dict) and "filter" in each for each in records):
        raise BadInputError("nothing to plot; give what sequence, stats, summaries or fates return")
    if not (proved := [each for each in records if "patterns" in each]):
        raise IncompleteError("no count is proved, so there is no plot; run lifecat populate first")
    if not all_equal((r["rule"], r["topology"], r["filter"], r.get("by")) for r in proved):
        raise BadInputError("these counts differ in more than their grids; plot them apart")
    first, by = proved[0], proved[0].get("by", "period")
    if len(records) == 1:
        _patterns(figure.subplots(), first, by)
    else:
        _patterns_by_grid(figure, records, by)
    where = parse_filter(rows=first["rows"], cols=first["cols"], **first["filter"])
    place = first | {"topology": "plane"} if where.spaceships else first  # Their grid is a box.
    title = f"Patterns by {by}: {_place_of(place, sized=len(records) == 1)}"
    return [title, ", ".join(where.terms()), where.caveat, _imported(records)]


def _terms(axes: "Axes", sequence: Sequence) -> list[str]:
    values = list(map(float, sequence.terms.values()))
    axes.plot(list(sequence.terms), values, "o-", clip_on=False)
    of_cells = DEFINITIONS[sequence.name].period is not None
    axes.set_xlabel("n, the number of cells" if of_cells else "n, the length of a side")
    axes.set_xticks(list(sequence.terms)[:: len(values) // _MOST_TICKS + 1])
    _count_up(axes, sequence.name, values)
    oeis = f" This is OEIS {sequence.oeis}." if sequence.oeis else ""
    return [sequence.definition + oeis, sequence.credit() if sequence.imported else ""]


def _patterns(axes: "Axes", record: Record, by: str) -> None:
    patterns, free = record["patterns"], record.get("free")
    keys = _keys([record], by)
    bars = axes.bar(keys, [patterns.get(key, 0) for key in keys], label="all")
    if len(keys) <= _MOST_TICKS // 2:
        axes.bar_label(bars, fmt="{:,.0f}")
    if free and free != patterns:
        axes.bar(keys, [free.get(key, 0) for key in keys], 0.5, label="free")
        axes.legend()
    axes.set(xlabel=by, xticks=range(0, len(keys), len(keys) // _MOST_TICKS + 1))
    _count_up(axes, "patterns", patterns.values())


def _patterns_by_grid(figure: "Figure", records: list[Record], by: str) -> None:
    """The totals are above, and how they divide is below. A grid without proof is left empty."""
    figure.set_figheight(7)
    above, below = figure.subplots(2, sharex=True)
    places, line = _grids_along(below, records)
    keys, totals = _keys(records, by), np.full(max(places) + 1, np.nan)
    counts = np.zeros((len(keys), len(totals)))
    for place, record in zip(places, records, strict=True):
        if "patterns" in record:
            counts[:, place] = [record["patterns"].get(key, 0) for key in keys]
            totals[place] = counts[:, place].sum()
    for place in np.flatnonzero(np.isnan(totals)).tolist():
        for axes in (above, below):
            axes.axvspan(place - 0.5, place + 0.5, color="0.92", linewidth=0)
            middle = axes.get_xaxis_transform()
            axes.text(place, 0.5, "not proved", transform=middle, rotation=90, **_CENTRED)
    above.plot(totals, f"o{line}", clip_on=False)
    _count_up(above, "patterns", totals[totals >= 0])
    below.set(ylabel=by, yticks=[])
    if keys:
        scale: Any = {"norm": "log", "vmin": 0.3, "vmax": max(counts.max(), 10) ** 1.5}
        below.imshow(counts, "Blues", aspect="auto", origin="lower", interpolation="none", **scale)
        legible = len(keys) <= _MOST_TICKS and len(totals) * len(f"{counts.max():,.0f} ") <= 90
        for row, col in np.argwhere(counts) if legible else ():
            below.text(col, row, f"{counts[row, col]:,.0f}", fontsize=8, **_CENTRED)
        if not legible:
            figure.colorbar(below.images[0], label="patterns").ax.set_ylim(1, counts.max() + 1)
        stride = 2 * len(keys) // _MOST_TICKS + 1
        below.set_yticks(range(0, len(keys), stride), keys[::stride])


def _keys(records: list[Record], by: str) -> list[str]:
    """The periods that occur, which lie far apart, or else every population in their range."""
    found = sorted({int(key) for record in records for key in record.get("patterns", ())})
    return list(map(str, range(found[0], found[-1] + 1) if found and by != "period" else found))


def _transients(axes: "Axes", fates: Fates) -> list[str]:
    bins = fates.histogram(_MOST_BARS)
    shares, errors = _percentages([(fates, boards) for boards in bins.values()])
    firsts, width = np.array([each.low for each in bins]), next(iter(bins)).high + 1
    axes.bar(firsts + (width - 1) / 2, shares, 0.8 * width, yerr=errors, ecolor="0.3")
    axes.locator_params("x", integer=True, min_n_ticks=1)
    unsettled = fates.summary()["unsettled"]
    axes.set(xlabel="transient (generations until it settles)", ylabel="share of the starts (%)")
    axes.set_yscale("log" if _spans_widely(shares) else "linear")
    axes.grid(axis="y", color="0.9")
    return [
        f"Transients: {_place_of(fates.place.record(), sized=True)}",
        _sampled([fates]) or f"All {fates.boards:,} starts",
        f"Not shown: {counted(unsettled, 'start')} that did not settle" if unsettled else "",
        _imported([vars(fates)]),
    ]


def _shares(axes: "Axes", found: list[Fates]) -> list[str]:
    records = [each.place.record() for each in found]
    places, line = _grids_along(axes, records)
    worlds = list(dict.fromkeys(map(_place_of, records)))
    curves: dict[str, dict[int, tuple[Fates, int]]] = {}
    for place, record, fates in zip(places, records, found, strict=True):
        for key, name in _SHARES.items():
            if (number := fates.summary()[key]) is not None:
                label = name if len(worlds) == 1 else f"{name}: {_place_of(record)}"
                curves.setdefault(label, {})[place] = fates, number
    for marker, (label, points) in zip(cycle("os^vDx"), curves.items()):
        shares, errors = _percentages([points[place] for place in sorted(points)])
        style: Any = {"capsize": 3, "label": label, "clip_on": False}
        axes.errorbar(sorted(points), shares, errors, fmt=marker + line, **style)
    axes.set(ylabel="share of the starts (%)", ylim=(0, 100))
    axes.grid(axis="y", color="0.9")
    axes.legend()
    return [f"Fates: {' and '.join(worlds)}", _sampled(found), _imported(list(map(vars, found)))]


def _percentages(counts: list[tuple[Fates, int]]) -> tuple[Any, Any]:
    """The shares of so many boards and, if any is from a sample, how far their intervals reach."""
    shares = 100 * np.array([boards / fates.boards for fates, boards in counts])
    ends = 100 * np.array([fates.interval_of(boards) for fates, boards in counts])
    return shares, abs(ends.T - shares) if any(fates.sample for fates, _ in counts) else None


def _grids_along(axes: "Axes", records: list[Record]) -> tuple[list[int], str]:
    """The place of each grid on the axis, and the line to join them if they make one series."""
    sizes = [(each["rows"], each["cols"]) for each in records]
    order = sorted(set(sizes), key=lambda size: (size[0] * size[1], size))
    stride = len(order) // (2 * _MOST_TICKS) + 1
    labels = [f"{rows}×{cols}" for rows, cols in order[::stride]]
    axes.set_xticks(range(0, len(order), stride), labels, rotation=90 if len(labels) > 12 else 0)
    axes.set(xlabel="rows × columns", xlim=(-0.5, len(order) - 0.5))
    rows, cols = zip(*order, strict=True)
    series = rows == cols or all_equal(rows) or all_equal(cols)
    return list(map(order.index, sizes)), "-" if series else ""


def _spans_widely(values: Collection[float]) -> bool:
    return max(values, default=0) > 200 * min(filter(None, values), default=1)


def _count_up(axes: "Axes", label: str, values: Collection[float]) -> None:
    """A wide range gets a logarithmic axis, which is linear from 1 down so that 0 shows too."""
    if _spans_widely(values):
        axes.set_yscale("symlog", linthresh=1, linscale=0.5)
        axes.set_ylim(0, max(values) ** 1.05)
    else:
        axes.locator_params("y", integer=True)
        axes.set_ylim(0, 1.08 * max([*values, 1]))
    axes.set_ylabel(label)
    axes.grid(axis="y", color="0.9")


def _place_of(record: Record, sized: bool = False) -> str:
    place = _PLACES[record["topology"]]
    if sized and record["rows"]:
        place = f"{record['rows']}×{record['cols']} {place.replace('plane', 'box of the plane')}"
    return f"{place}, {Rule(record['rule']).label}"


def _sampled(found: list[Fates]) -> str:
    samples = {f"{counted(x.sample, 'start')} (seed {x.seed})" for x in found if x.sample}
    return f"A sample of {' or '.join(sorted(samples))}, with 95% intervals" if samples else ""


def _imported(records: list[Record]) -> str:
    imported = any(each.get("imported") for each in records)
    return "It rests on results imported from another catalogue." if imported else ""
