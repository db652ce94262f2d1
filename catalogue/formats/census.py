"""A complete census as text: what it is a census of, and its ids in the order of its digest."""

import io
import re
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from ..errors import BadInputError
from ..patterns.ids import digest_of_ids
from ..questions.filter import parse_filter
from ..questions.scope import Census, Question, lengths_text
from .lines import encoding_of, is_packed, text_of, unpacking

MARK = "# lifecat census"
MAX_BYTES = 1 << 30
_FIRST_BYTES, _LONGEST_LINE, _MOST_FIELDS = 4096, 1 << 16, 100


def census_head(census: Census, version: str) -> str:
    """`version` is that of the lifecat that writes it."""
    scope = census.scope
    fields = (
        census.grid.record() | asdict(scope) | {"displacement": lengths_text(scope.displacement)}
    )
    fields["version"] = version
    lines = [
        f"# {key}: {'yes' if value is True else value}" for key, value in fields.items() if value
    ]
    return "\n".join(
        [MARK, *lines, f"# patterns: {census.patterns}", f"# digest: {census.digest}", ""]
    )


def is_census(path: Path) -> bool:
    """Whether a file is to be read as a census, and not as a catalogue."""
    with path.open("rb") as file:
        start = file.read(256)
    return is_packed(start) or MARK in text_of(start)


def ids_in(path: Path) -> Iterator[str]:
    return (line for line in _lines(path) if not line.startswith("#"))


def _lines(path: Path) -> Iterator[str]:
    """The lines that are not blank, one at a time, so that a file of any size fits in memory."""
    with path.open("rb") as file, unpacking(file) as contents:
        encoding, size = encoding_of(contents.read(_FIRST_BYTES)), 0
        contents.seek(0)
        text = io.TextIOWrapper(contents, encoding, errors="replace")
        for line in iter(partial(text.readline, _LONGEST_LINE), ""):
            size += len(line)
            if size > MAX_BYTES or len(line) == _LONGEST_LINE:
                raise BadInputError(
                    "it has over 1 GiB of text, or a line that is too long for an id"
                )
            if line := line.replace("\ufeff", "").strip():
                yield line


def read_census(path: Path) -> Census:
    """The census that a file claims, once its ids are found to match its count and digest."""
    census, found = heading_of(path), digest_of_ids(ids_in(path))
    if (census.patterns, census.digest) != found:
        raise BadInputError(f"its {found[0]:,} ids do not match the count or digest in its heading")
    return census


def heading_of(path: Path) -> Census:
    lines = _lines(path)
    if next(lines, "") != MARK:
        raise BadInputError(f"it does not begin with the line {MARK!r}")
    heading = takewhile(lambda line: line.startswith("#"), lines)
    matches = filter(None, (re.fullmatch(r"#\s*(\w+):\s*(.*)", line) for line in heading))
    fields = {match[1]: match[2] for match in islice(matches, _MOST_FIELDS)}
    fields.pop("version", None)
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
    question = where.census_place and Question(
        where.census_place, where.scope(numbers.get("period"))
    )
    unknown = fields.keys() - {"symmetry", "displacement", "kind"}
    if not question or unknown or question != question.standard():
        raise BadInputError("its heading does not say what it is a census of")
    return Census(question.place, question.scope, 1.0, count, digest, imported=True)
