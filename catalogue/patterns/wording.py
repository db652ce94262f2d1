"""A pattern's facts in words, for the terminal and the gallery alike."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ..figures import counted
from ..life.grid import offsets, wall_names
from ..life.rule import LIFE, Rule
from ..life.start import Displacement
from .details import Details
from .engines import Engine, Growth
from .pattern import Origin, Pattern

_ORIGINS = {
    Origin.CENSUS: "a census",
    Origin.SAMPLE: "a sample",
    Origin.START: "a start on the plane",
    Origin.ADD: "lifecat add",
}
_NO_EASY_PLURAL = re.compile(r"[_\d]|[sxyS]$| (and|on|at|with|siamese|tie|bridge|line|for) ")
_VOWEL = re.compile("[aeioAEIO]|up|[HLM][A-Z]")  # as it is spoken, so an eater and an LWSS


def facts_of(p: Pattern) -> dict[str, str]:
    """The stored properties, by their labels. Those that do not apply are left out."""
    stays = not p.spaceship
    varies = p.greatest_population > p.population
    facts = {
        "rule": str(p.rule),
        "period": str(p.period),
        "moves": movement(p.displacement),
        "speed": p.speed,
        "size": stays and f"{p.height}×{p.width}",
        "walls": stays and not p.torus and (", ".join(wall_names(p.walls)) or "none"),
        "population": f"{p.population}{f' to {p.greatest_population}' if varies else ''}",
        "kind": p.kind.value,
        "symmetry": p.symmetry,
        "mod": str(p.mod),
        "heat": _decimal(p.heat),
        "volatility": stays and _decimal(p.volatility),
    }
    return {label: text for label, text in facts.items() if isinstance(text, str)}


def measured_facts(details: Details) -> dict[str, str]:
    """What takes all of the phases. The gallery's viewer works these out for itself."""
    return {
        "strict volatility": _decimal(details.strict_volatility),
        "temperature": _decimal(details.temperature),
        "rotor": str(details.rotor),
        "stator": str(details.stator),
    }


def type_of(p: Pattern) -> str:
    """Such as "free still life" or "spaceship"."""
    if p.spaceship:
        return "spaceship"
    if p.displacement:
        return "travelling torus pattern"
    where = "torus" if p.torus else "free" if p.free else "walled"
    return f"{where} {'still life' if p.period == 1 else 'oscillator'}"


def origins_text(origins: Iterable[Origin], between: str = ", ") -> str:
    """Such as "a census, a sample"."""
    return between.join(_ORIGINS[origin] for origin in origins)


def remarks_on(p: Pattern) -> list[str]:
    """What a query has found out about it, for the comments of a file."""
    remarks = [
        p.basin and f"{p.basin.in_words()} end as this",
        p.frequency and f"Left {p.frequency.in_words()}",
        p.origins and f"From {origins_text(p.origins)}",
    ]
    return [remark for remark in remarks if isinstance(remark, str)]


def introduction(p: Pattern) -> str:
    """One sentence about it."""
    return (
        f"A {type_of(p)}"
        + (f" of period {p.period:,}" if p.period > 1 else "")
        + (f" on {p.height}×{p.width}" if p.torus else "")
        + (f" under {p.rule.label}" if p.rule != LIFE else "")
        + (f": it moves {movement(p.displacement)}." if p.displacement else ".")
    )


def rule_in_words(rule: Rule) -> str:
    """As a pupil needs it, to work out a generation by hand."""
    birth, survival = (_either(re.findall(r"(\d)(-?)([a-z]*)", half)) for half in rule.split("/"))
    sentences = [
        f"The rule is {rule.label}. Count the live cells among the eight around each cell.",
        f"A dead cell comes alive if there are {birth}." if birth else "No dead cell comes alive.",
        f"A live cell stays alive if there are {survival}." if survival else "No live cell lasts.",
        "Every other cell is dead in the next generation.",
    ]
    hensel = [] if rule.counts else ["Each letter is Hensel’s name for one arrangement of them."]
    return " ".join(sentences + hensel).replace("there are 1", "there is 1")


def _either(terms: list[tuple[str, str, str]]) -> str:
    """Such as "2 (not as i), 3 or 4 (only as q)"."""
    counts = [
        f"{count} ({'not' if minus else 'only'} as {'/'.join(letters)})" if letters else count
        for count, minus, letters in terms
    ]
    return " or ".join(filter(None, (", ".join(counts[:-1]), *counts[-1:])))


def engine_text(engine: Engine) -> str:
    """Such as "A gun of period 30, which emits a glider"."""
    left = {p: count for p, count in engine.output.items() if not p.spaceship}
    emitted = {p: count for p, count in engine.output.items() if p.spaceship}
    deeds = [f"{verb} {_listed(x)}" for verb, x in (("leaves", left), ("emits", emitted)) if x]
    speed = f", {engine.speed}" if engine.speed else ""
    return f"A {engine.type} of period {engine.period:,}{speed}, which {', and '.join(deeds)}"


def _listed(objects: Mapping[Pattern, int]) -> str:
    """Such as "2 blocks, a boat and xs9_31ego". Ids take no article."""
    items = [
        item if re.match(r"\d|\w+_", item) else f"{'an' if _VOWEL.match(item) else 'a'} {item}"
        for item in parts_text(objects, "\n").splitlines()
    ]
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def growth_lines(growth: Growth) -> list[str]:
    """A line for each engine, which says what is known of its future; or else how it grows."""
    lines = [
        engine_text(engine)
        + (f", as observed for {counted(engine.observed, 'period')}" if engine.observed else "")
        for engine in growth.engines
    ]
    return lines or [f"Gains {gain_text(growth)}"]


def gain_text(growth: Growth) -> str:
    return f"{counted(growth.cells, 'cell')} every {counted(growth.generations, 'generation')}"


def engines_text(growth: Growth | None) -> str | None:
    """Such as "Gosper glider gun + rake of period 20"."""
    engines = growth.engines if growth else ()
    return " + ".join(x.name or f"{x.type} of period {x.period:,}" for x in engines) or None


def movement(displacement: Displacement | None) -> str | None:
    if displacement is None:
        return None
    ways = [(displacement.rows, "down", "up"), (displacement.cols, "right", "left")]
    steps = " and ".join(f"{abs(n)} {on if n > 0 else back}" for n, on, back in ways if n)
    return f"{steps} in {counted(displacement.generations, 'generation')}"


def occurrence(pattern: Pattern) -> str:
    """Where it occurs. One spare row or column is as good as any number of them."""
    height, width = pattern.height, pattern.width
    if pattern.spaceship:
        return "the plane; it travels, so no bounded grid holds it"
    if pattern.torus:
        return f"the {height}×{width} torus"
    if offsets(pattern.walls, 1, 1):
        return f"{height}×{width} and every larger grid" + (
            ", and the plane" if pattern.free else ""
        )
    wider = f"{height}×n for n ≥ {width}" if offsets(pattern.walls, 0, 1) else ""
    taller = f"n×{width} for n ≥ {height}" if offsets(pattern.walls, 1, 0) else ""
    return " and ".join(filter(None, (wider, taller))) or f"{height}×{width} only"


def parts_text(parts: Iterable[Pattern] | Mapping[Pattern, int], between: str = " + ") -> str:
    """The parts as a sum, the commonest first: "2 blocks + blinker"."""
    counts = Counter[str]()
    for part, number in Counter(parts).items():
        counts[part.name or part.id] += number
    ranked = sorted(counts, key=lambda label: (-counts[label], "_" in label, label))
    return between.join(_several(counts[label], label) for label in ranked)


def _several(count: int, label: str) -> str:
    if count == 1:
        return label
    if _NO_EASY_PLURAL.search(label):
        return f"{count:,} × {label}"
    return f"{count:,} {re.sub('loaf$', 'loave', label)}s"


def _decimal(number: float) -> str:
    return f"{math.floor(number * 1000 + 0.5) / 1000:g}"  # halves go up, as they do in JavaScript
