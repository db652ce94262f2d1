"""`lifecat show` and `lifecat identify`."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from typer import Argument, Option

import lifecat

from ..api.identify import Identification, Outcome
from ..figures import counted
from ..life.run_lengths import on_one_line
from ..patterns.ash import Ash
from ..patterns.details import parts_of
from ..patterns.engines import Engine, Growth
from ..patterns.pattern import Pattern, with_smallest_start
from ..patterns.wording import (
    gain_text,
    growth_lines,
    measured_facts,
    movement,
    origins_text,
    parts_text,
    type_of,
)
from .messages import Meter
from .options import (
    ANY_PATTERN,
    Cols,
    Db,
    OwnRule,
    OwnTopology,
    Rows,
    Rule,
    Shown,
    TableOrJson,
    Topology,
    source_of,
)
from .output import Fact, presence, print_facts, print_phases, print_side_by_side, properties

_MOST_POPULATIONS = 32


def show(
    pattern: Annotated[str, Argument(metavar="PATTERN", help=ANY_PATTERN)],
    rule: Rule = None,
    topology: Topology = None,
    rows: Annotated[int | None, Option(metavar="N", help="The torus to wrap it on.")] = None,
    cols: Annotated[int | None, Option(metavar="N", help="The torus to wrap it on.")] = None,
    format: Shown = TableOrJson.TABLE,
    db: Db = None,
) -> None:
    """Draw one pattern's phases, and list its properties. It need not be catalogued.

    Of a start that is no cycle, it shows the one that it settles into, unless a spaceship escapes.
    Of one that grows, it shows each gun, puffer or rake.

    \b
    Examples:
      lifecat show "figure eight"
      lifecat show glider --topology torus --rows 5 --cols 5
    """
    with lifecat.Catalogue(db) as catalogue:
        found = catalogue.show(
            source_of(pattern), rule=rule, topology=topology, rows=rows, cols=cols
        )
    if format is TableOrJson.JSON:
        print(json.dumps(found.record(), indent=2))
    elif isinstance(found, Growth):
        for n, engine in enumerate(found.engines):
            print(end="\n" if n else "")
            print_side_by_side({"": engine.board})
            print_facts(_engine_facts(engine))
    else:
        print_phases(found.pattern)
        print_facts(_facts(found))


def _engine_facts(engine: Engine) -> list[Fact]:
    seen = engine.observed and f"not proved, but observed for {counted(engine.observed, 'period')}"
    return [
        ("name", engine.name),
        ("type", engine.type),
        ("rule", next(iter(engine.output)).rule),
        ("period", engine.period),
        ("speed", engine.speed),
        ("output", parts_text(engine.output, ", ")),
        ("goes on for ever", seen or "proved"),
        ("catalogued", "no; engines are not stored"),
    ]


def _facts(found: "lifecat.Description") -> list[Fact]:
    p, details = found.pattern, found.details
    populations = ", ".join(map(str, details.populations[:_MOST_POPULATIONS]))
    varies = p.greatest_population > p.population
    grids = (g.size + (" (imported)" if g in found.imported_on else "") for g in found.found_on)
    return [
        ("name", p.name),
        ("id", p.id),
        ("type", type_of(p)),
        ("rule", p.rule),
        ("period", p.period),
        ("moves", movement(p.displacement)),
        *properties(p, details.parts),
        *(list(measured_facts(details).items()) if not p.spaceship else []),
        (
            "cells by phase",
            populations + (", ..." if p.period > _MOST_POPULATIONS else "") if varies else None,
        ),
        (
            "on the plane",
            found.spaceship and f"the spaceship {found.spaceship.name or found.spaceship.id}",
        ),
        ("works in", p.rule_range),
        ("occurs on", found.occurs_on),
        ("least box", found.least_box and "{}×{}".format(*found.least_box)),
        *(("" if n else "proved", claim) for n, claim in enumerate(found.standing)),
        ("catalogued", presence(found.catalogued)),
        ("came from", origins_text(found.origins) or None),
        ("found on", ", ".join(grids) or None),
        *(("" if n else "the end of", basin.in_words()) for n, basin in enumerate(found.basins)),
        *(("" if n else "left", each.in_words()) for n, each in enumerate(found.frequencies)),
        ("smallest start", _smallest_start(found)),
    ]


def _smallest_start(found: "lifecat.Description") -> str | None:
    if not (left := with_smallest_start(found.frequencies)):
        return None
    return on_one_line(left.smallest_start) + (" (imported)" if left.imported else "")


MaxGenerations = Annotated[
    int | None,
    Option(metavar="N", help="When to give up. Default: 30000 on the plane, 20000 on a grid."),
]

_NAMED = {"id": "a known pattern", "name": "a known start"}
_REASONS = {
    "file": "as the file says",
    "options": "as asked",
    "default": "assumed, as the file names no grid",
}


def identify(
    file: Annotated[str, Argument(metavar="PATTERN", help=ANY_PATTERN)],
    rows: Rows = None,
    cols: Cols = None,
    topology: OwnTopology = None,
    rule: OwnRule = None,
    max_generations: MaxGenerations = None,
    format: Shown = TableOrJson.TABLE,
    db: Db = None,
) -> None:
    """Say what a pattern settles into, and whether it is catalogued.

    It reads RLE, plaintext, Life 1.05 and 1.06, macrocell and grids of two symbols. It runs the
    pattern on the grid that the file names, or else on the infinite plane. It needs no catalogue.

    \b
    Examples:
      lifecat identify mystery.rle
      lifecat identify r-pentomino
      echo '10o!' | lifecat identify - --format json
    """
    with lifecat.Catalogue(db) as catalogue, Meter() as meter:
        found = catalogue.identify(
            source_of(file),
            rows=rows,
            cols=cols,
            topology=topology,
            rule=rule,
            max_generations=max_generations,
            watch=partial(show_running, meter),
        )
    if format is TableOrJson.JSON:
        print(json.dumps(found.record(), indent=2))
        return
    if found.ash and found.ash.objects and (found.ash.generation or not found.pattern):
        cells, objects = counted(found.ash.population, "cell"), parts_text(found.ash.objects, ", ")
        print(f"settles at generation {found.ash.generation:,} into {cells}: {objects}\n")
    if found.growth and found.growth.engines:
        print("\n".join(growth_lines(found.growth)), end="\n\n")
    if found.pattern:
        print_phases(found.pattern, most=4)
    print_facts(_findings(found))


def _findings(found: Identification) -> list[Fact]:
    where = f"{found.grid.size} {found.topology}" if found.grid else "the infinite plane"
    facts: list[Fact] = [
        (
            "read",
            f"{counted(found.population, 'cell')} of {_NAMED.get(found.format, found.format)}",
        ),
        ("title", found.title),
        ("rule", found.rule),
        ("run on", f"{where} ({_REASONS[found.grid_from]})"),
        ("outcome", _outcome(found)),
        ("transient", found.transient),
        ("period", found.period),
        ("moves", _moves(found)),
        ("apgcode", found.apgcode),
    ]
    if pattern := found.pattern:
        facts += [("id", None if found.apgcode else pattern.id), ("name", pattern.name)]
        facts += properties(pattern, parts_of(pattern))
        facts += [("works in", pattern.rule_range), ("catalogued", presence(found.catalogued))]
    if found.growth:
        facts.append(("name", found.growth.name))
    if found.ash and sum(found.ash.objects.values()) > 1:
        facts += _ash_facts(found.ash, found.ash_catalogued)
    return facts


def _moves(found: Identification) -> str | None:
    """The picture is of the pattern in its standard orientation, which may fly another way."""
    moves = movement(found.displacement)
    if moves and found.pattern and found.pattern.displacement != found.displacement:
        return f"{moves}, as you gave it; the picture is turned"
    return moves


def _ash_facts(ash: Ash, catalogued: tuple[Pattern, ...] | None) -> Iterator[Fact]:
    yield (
        "escaping",
        parts_text({p: n for p, n in ash.objects.items() if p.spaceship}, ", ") or None,
    )
    if catalogued is not None:
        yield "stored objects", parts_text(catalogued, ", ") or None
        yield "not stored", parts_text(ash.objects.keys() - set(catalogued), ", ") or None


def show_running(meter: Meter, generation: int, population: int) -> None:
    if generation and generation % 64 == 0:
        meter.show("Running", None, f"generation {generation:,}, {counted(population, 'cell')}")


def _growth_text(growth: Growth, after: str) -> str:
    gain = gain_text(growth)
    if growth.proved:
        return f"it gains {gain} for ever, which is proved"
    if not growth.engines:
        return f"has not settled {after}: it gains {gain}, but no gun, puffer or rake was found"
    if growth.rest_settled:
        return f"has not settled {after}: it gains {gain}, which is not proved to go on"
    return f"has not settled {after}, and the rest of the board may yet interfere"


def _outcome(found: Identification) -> str:
    after = f"after {counted(found.generations, 'generation')}"
    cells = counted(found.last_population, "cell")
    if found.pattern:
        return type_of(found.pattern)
    if found.ash and found.outcome is Outcome.NOT_REPEATED:
        return "its objects never meet again, but the board has not repeated as a whole"
    if found.growth:
        return _growth_text(found.growth, after)
    unrepeated = f"has not repeated {after}"
    return {
        Outcome.SETTLED: f"a cycle of {cells} that is too large to describe",
        Outcome.DIED_OUT: "dies out",
        Outcome.NOT_REPEATED: f"{unrepeated} ({cells}); --max-generations runs it longer",
        Outcome.EXPLODED: f"{unrepeated}, and was stopped for growing to {cells}",
    }[found.outcome]
