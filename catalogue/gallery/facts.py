"""What the gallery says of one pattern, on its own page and in the viewer alike."""

import math

from ..life.details import Details
from ..life.pattern import Displacement, Kind, Pattern
from ..life.rule import LIFE
from ..life.walls import offsets, wall_names


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def period_label(period: int) -> str:
    return "still" if period == 1 else f"p{period}"


def caption(p: Pattern) -> str:
    """The line under a card's name."""
    return f"{period_label(p.period)} · {p.height}×{p.width} · {counted(p.population, 'cell')}"


def tag(p: Pattern) -> str:
    """What a card's picture does not make plain."""
    return "travels" if p.displacement else "" if p.kind is Kind.SINGLE else p.kind.value


def facts_of(p: Pattern) -> dict[str, str]:
    """The stored properties as text. Those that do not apply to the pattern are left out."""
    varies = p.greatest_population > p.population
    facts = {
        "period": f"{p.period:,}",
        "travel": p.displacement and _travel(p.displacement),
        "population": f"{p.population}{f' to {p.greatest_population}' * varies}",
        "torus" if p.torus else "envelope": f"{p.height}×{p.width}",
        "walls": not p.torus and (", ".join(wall_names(p.walls)) or "none: free"),
        "symmetry": p.symmetry,
        "kind": p.kind.value,
        "rule": p.rule,
    }
    if p.period > 1:
        facts |= {"mod": f"{p.mod:,}", "heat": _decimal(p.heat), "volatility": _share(p.volatility)}
    return {key: text for key, text in facts.items() if isinstance(text, str)}


def measured_facts(details: Details) -> dict[str, str]:
    """What takes all of an oscillator's phases. The viewer works these out for itself."""
    return {
        "rotor": counted(details.rotor, "cell"),
        "stator": counted(details.stator, "cell"),
        "strict": _share(details.strict_volatility),
        "temperature": _decimal(details.temperature),
    }


def summary(p: Pattern) -> str:
    """One sentence to introduce it."""
    what = "still life" if p.period == 1 else f"oscillator of period {p.period:,}"
    if p.displacement:
        what = f"pattern of period {p.period:,}"
    how = "travelling" if p.displacement else {True: "free", False: "walled", None: ""}[p.free]
    words = f"{how} {what}".strip()
    return (
        f"{'An' if words.startswith('o') else 'A'} {words}"
        + f" on the {p.height}×{p.width} torus" * p.torus
        + f" under {p.rule}" * (p.rule != LIFE)
        + (f": it moves {_travel(p.displacement)}." if p.displacement else ".")
    )


def habitat(p: Pattern) -> str:
    """The grids where it occurs, searched or not."""
    size = f"{p.height}×{p.width}"
    if p.torus:
        return f"It belongs to the {size} torus."
    if p.free:
        return f"It occurs on every grid of {size} or more, and on the infinite plane."
    down, across = (
        f"{'at least' if offsets(p.walls, *spare) else 'exactly'} {counted(extent, noun)}"
        for spare, extent, noun in (((1, 0), p.height, "row"), ((0, 1), p.width, "column"))
    )
    return f"As drawn, it needs a grid of {down} and {across}, with an edge at each wall."


def _travel(move: Displacement) -> str:
    ways = [(move.rows, "down", "up"), (move.cols, "right", "left")]
    steps = " and ".join(f"{abs(n)} {on if n > 0 else back}" for n, on, back in ways if n)
    return f"{steps} in {counted(move.generations, 'generation')}"


def _decimal(number: float) -> str:
    return f"{math.floor(number * 100 + 0.5) / 100:g}"  # halves go up, as they do in JavaScript


def _share(fraction: float) -> str:
    return f"{math.floor(fraction * 100 + 0.5)}%"
