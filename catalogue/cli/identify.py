"""`lifecat identify`."""

import json
from typing import Annotated

from typer import Argument, Option

from ..api.identify import Identification
from ..patterns.details import details_of
from ..patterns.wording import counted, movement, type_of
from .facts import Fact, presence, print_facts, print_phases, properties
from .opening import opened
from .options import Db
from .single import Cols, OwnRule, OwnTopology, Rows, Shown, TableOrJson, source_of

_REASONS = {
    "file": "as the file says",
    "options": "as asked",
    "default": "assumed, as the file names no grid",
}


def identify(
    file: Annotated[str, Argument(metavar="FILE", help="A pattern file; - is standard input.")],
    rows: Rows = None,
    cols: Cols = None,
    topology: OwnTopology = None,
    rule: OwnRule = None,
    max_generations: Annotated[
        int | None,
        Option(metavar="N", help="When to give up. Default: 5000 on the plane, 20000 on a grid."),
    ] = None,
    format: Shown = TableOrJson.TABLE,
    db: Db = None,
) -> None:
    """Say what a pattern file settles into, and whether it is catalogued.

    It reads RLE, plaintext, Life 1.05 and 1.06, and grids of @ and x or of 1 and 0. It runs the
    pattern on the grid that the file names, or else on the infinite plane. It needs no store.

    \b
    Examples:
      lifecat identify mystery.rle
      echo '10o!' | lifecat identify - --format json
    """
    with opened(db) as catalogue:
        found = catalogue.identify(
            source_of(file),
            rows=rows,
            cols=cols,
            topology=topology,
            rule=rule,
            max_generations=max_generations,
        )
    if format is TableOrJson.JSON:
        print(json.dumps(found.record(), indent=2))
        return
    if found.pattern:
        print_phases(found.pattern, most=4)
    print_facts(_facts(found))


def _facts(found: Identification) -> list[Fact]:
    where = f"{found.grid.size} {found.topology}" if found.grid else "the infinite plane"
    facts: list[Fact] = [
        ("read", f"{counted(found.population, 'cell')} of {found.format}"),
        ("title", found.title),
        ("rule", found.rule),
        ("run on", f"{where} ({_REASONS[found.grid_from]})"),
        ("outcome", _outcome(found)),
        ("transient", found.transient),
        ("period", found.period),
        ("moves", movement(found.displacement)),
        ("apgcode", found.apgcode),
    ]
    if pattern := found.pattern:
        facts += [("id", None if found.apgcode else pattern.id), ("name", pattern.name)]
        facts += properties(pattern, details_of(pattern).parts)
        facts += [("catalogued", presence(found.catalogued))]
    return facts


def _outcome(found: Identification) -> str:
    after = f"after {counted(found.generations, 'generation')}"
    cells = counted(found.last_population, "cell")
    if found.pattern:
        return type_of(found.pattern)
    return {
        "settled": f"a cycle of {cells} that is too large to describe",
        "died out": "dies out",
        "not repeated": f"has not repeated {after} ({cells}); --max-generations runs it longer",
        "exploded": f"has not repeated {after}, and was stopped for growing to {cells}",
    }[found.outcome]
