"""A complete census as text: what it is a census of, and its ids in the order of its digest."""

import re
from dataclasses import asdict
from typing import Any

from ..census.filter import parse_filter
from ..census.scope import Census, Question, lengths_text
from ..errors import BadInputError
from ..patterns.ids import digest_of_ids
from .lines import is_packed, text_of, unpacked

MARK = "# lifecat census"
MAX_BYTES = 1 << 30


def census_head(census: Census) -> str:
    scope = census.scope
    fields = (
        census.grid.record() | asdict(scope) | {"displacement": lengths_text(scope.displacement)}
    )
    lines = [
        f"# {key}: {'yes' if value is True else value}" for key, value in fields.items() if value
    ]
    return "\n".join(
        [MARK, *lines, f"# patterns: {census.patterns}", f"# digest: {census.digest}", ""]
    )


def is_census(start: bytes) -> bool:
    """Whether a file that begins so is to be read as one, and not as a catalogue."""
    return is_packed(start) or MARK in text_of(start[: len(start) // 4 * 4])


def read_census(data: bytes) -> tuple[Census, list[str]]:
    """The census that a file claims, and its ids, which are as many and as it says."""
    lines = [line.strip() for line in text_of(unpacked(data, MAX_BYTES)).splitlines()]
    ids = [line for line in lines if line and not line.startswith("#")]
    fields = dict(
        re.findall(
            r"^#\s*(\w+):\s*(.*)$",
            "\n".join(line for line in lines if line[:1] == "#"),
            re.MULTILINE,
        )
    )
    if next(filter(None, lines), "") != MARK:
        raise BadInputError(f"it does not begin with the line {MARK!r}")
    try:
        numbers = {
            key: int(fields.pop(key))
            for key in ("rows", "cols", "period", "max_population")
            if key in fields
        }
        flags = {
            key: {"yes": True}[fields.pop(key)] for key in ("free", "spaceships") if key in fields
        }
        count, digest = int(fields.pop("patterns")), fields.pop("digest")
        world = {key: fields.pop(key) for key in ("rule", "topology")}
        criteria: dict[str, Any] = numbers | flags | world | fields
        where = parse_filter(**criteria)
    except (KeyError, ValueError) as error:
        raise BadInputError(f"its heading is damaged ({str(error).partition(';')[0]})") from None
    if not where.grid or fields.keys() - {"symmetry", "displacement"}:
        raise BadInputError("its heading does not say what it is a census of")
    question = Question(where.grid, where.scope(numbers.get("period")))
    if (count, digest) != digest_of_ids(ids) or question != question.standard():
        raise BadInputError(
            f"its {len(ids):,} ids do not match the count, digest or scope in its heading"
        )
    return Census(question.grid, question.scope, 1.0, count, digest, imported=True), ids
