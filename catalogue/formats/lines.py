"""From the bytes of a file to the lines that hold its pattern."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from pathlib import PurePath
from typing import Any, BinaryIO

from ..errors import BadInputError

_BY_FIRST_BYTES = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma", b"BZh": "bz2"}
_BY_SUFFIX = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}


def is_packed(start: bytes) -> bool:
    return start.startswith(tuple(_BY_FIRST_BYTES))


@contextmanager
def unpacking(file: BinaryIO) -> Iterator[BinaryIO]:
    """The contents of a file as a stream, whether it is compressed or not."""
    start = file.read(8)
    file.seek(0)
    if start.startswith(b"PK\3\4"):
        raise BadInputError("the file is a zip archive; unpack it first")
    name = next((name for mark, name in _BY_FIRST_BYTES.items() if start.startswith(mark)), None)
    if not name:
        yield file
        return
    library = _library(name)
    damage = (OSError, EOFError, _library("zlib").error, getattr(library, "LZMAError", OSError))
    try:
        with library.open(file) as contents:
            yield contents
    except damage:
        raise BadInputError("the compressed file is damaged or cut short; copy it again") from None


@contextmanager
def packing(file: BinaryIO, name: PurePath) -> Iterator[BinaryIO]:
    """A stream into the file, which compresses if the name ends in .gz, .xz or .bz2."""
    if library := _BY_SUFFIX.get(name.suffix.lower()):
        with _library(library).open(file, "wb") as contents:
            yield contents
    else:
        yield file


def unpacked_name(name: PurePath) -> PurePath:
    """Such as `x.census` for `x.census.xz`."""
    return name.with_suffix("") if name.suffix.lower() in _BY_SUFFIX else name


def _library(name: str) -> Any:
    """Python can be built without these modules, so each is imported only when a file needs it."""
    try:
        return import_module(name)
    except ImportError:
        raise BadInputError(
            f"this Python was built without {name}; use a file that is not compressed"
        ) from None


MAX_BYTES = 16 << 20
MAX_LINES = 1_000_000
FORMATS = "RLE, plaintext, Life 1.05 or 1.06, macrocell, or a grid of two symbols"

log = logging.getLogger("lifecat")

Lines = list[str]
"""Every line of a file. Those that are to be ignored are blank, so the rest keep their numbers."""

Numbered = list[tuple[int, str]]
"""Some lines of a file, each after its number."""

_ENCODINGS = (
    *("ascii", "cp1252", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_OPENING = re.compile(r"\[code\]|^\s*```\w*$", re.IGNORECASE)
_BEGUN = re.compile(r"(?i)x\s*=|[\dbo$]+!|[.O*@x01?]+$|-?\d+ -?\d+$")  # a line of a pattern
_CLOSING = re.compile(r"\[/code\]|```", re.IGNORECASE)


def lines_of(data: bytes) -> Lines:
    text = text_of(_unpacked(data)).rstrip("\x1a")
    text = text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        number = text.count("\n", 0, text.index("\0")) + 1
        raise damaged(number, "binary data, not text; give a pattern file such as RLE")
    if text.count("\n") > MAX_LINES:
        raise BadInputError(f"the file is too long; the limit is {MAX_LINES:,} lines")
    return _unwrapped(text.split("\n"))


def _unpacked(data: bytes) -> bytes:
    """A file's contents, compressed or not. No more than the limit is ever unpacked."""
    if len(data) <= MAX_BYTES:
        with unpacking(io.BytesIO(data)) as contents:
            data = contents.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BadInputError(f"the file is too large; the limit is {MAX_BYTES >> 20} MiB")
    return data


def text_of(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


def encoding_of(start: bytes) -> str:
    """The codec for a file that begins with these bytes. What is not text is left as UTF-8."""
    import chardet  # It is slow to import, and most commands read no file.

    return chardet.detect(start, include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def warn_of_more(number: int) -> None:
    log.warning("The file holds another pattern from line %d on; only the first was read.", number)


def _unwrapped(lines: Lines) -> Lines:
    """Only the first code block of a forum post or of Markdown, and no marks of quotation."""
    if all(line.lstrip()[:1] in ">" for line in lines):
        lines = [re.sub(r"^[\s>]*>", "", line) for line in lines]
    for number, line in numbered(lines):
        if is_comment(line):
            continue
        if opening := _OPENING.search(line):
            block = "\n".join([line[opening.end() :], *lines[number:]])
            inside, *rest = _CLOSING.split(block, maxsplit=1)
            after = enumerate("".join(rest).split("\n"), number + inside.count("\n"))
            if more := next((n for n, text in after if _OPENING.search(text)), None):
                warn_of_more(more)
            return [""] * (number - 1) + inside.split("\n")
        if _BEGUN.match(line):
            break
    return lines


def numbered(lines: Lines) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, with their numbers."""
    return ((number, text) for number, line in enumerate(lines, 1) if (text := line.strip()))


def is_comment(line: str) -> bool:
    """Whether a stripped line is a comment. A row of cells drawn with `#` is not one."""
    return line.startswith(("!", "#")) and not re.fullmatch(r"#(?!O?$)[#.O*?]*", line)


def printable(text: str) -> str:
    """A name or comment without the codes that would control a terminal."""
    return "".join(c if c.isprintable() else " " for c in text[:500]).strip()


def damaged(number: int, cause: str) -> BadInputError:
    return BadInputError(f"line {number}: {cause}")


def on_line(number: int) -> AbstractContextManager[None]:
    return located(f"line {number}")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Name the place in any refusal."""
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{place}: {error}") from None
