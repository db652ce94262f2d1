"""From the bytes of a file to the lines that hold its pattern."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import BadInputError

MAX_BYTES = 16 << 20
MAX_LINES = 1_000_000

Lines = list[str]
"""Every line of a file. Those that are to be ignored are blank, so the rest keep their numbers."""

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it begins with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNMARKED = {
    rb"[^\0]\0\0\0": "utf-32-le",
    rb"\0\0\0[^\0]": "utf-32-be",
    rb"[^\0]\0": "utf-16-le",
    rb"\0[^\0]": "utf-16-be",
}
_OPENING = re.compile(r"\[code\]|^\s*```\w*$", re.IGNORECASE)
_CLOSING = re.compile(r"\[/code\]|```", re.IGNORECASE)


def lines_of(data: bytes) -> Lines:
    if len(data) > MAX_BYTES:
        raise BadInputError(f"the file is too large; the limit is {MAX_BYTES >> 20} MiB")
    if data.startswith((b"\x1f\x8b", b"PK\3\4")):
        raise BadInputError("the file is compressed; unpack it first")
    text = _decoded(data).rstrip("\x1a").replace("\ufeff", "").replace("\u200b", "")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        number = text.count("\n", 0, text.index("\0")) + 1
        raise damaged(number, "binary data, not text; give a pattern file such as RLE")
    if text.count("\n") > MAX_LINES:
        raise BadInputError(f"the file is too long; the limit is {MAX_LINES:,} lines")
    return _unwrapped(text.split("\n"))


def _decoded(data: bytes) -> str:
    marked = (name for mark, name in _MARKS.items() if data.startswith(mark))
    unmarked = (name for start, name in _UNMARKED.items() if re.match(start, data))
    if wide := next(marked, None) or next(unmarked, None):
        return data.decode(wide, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def _unwrapped(lines: Lines) -> Lines:
    """Only the first code block of a forum post or of Markdown, and no marks of quotation."""
    if all(line.lstrip()[:1] in ">" for line in lines):
        lines = [line.lstrip("> \t") for line in lines]
    for number, line in numbered(lines):
        if is_comment(line):
            continue
        if opening := _OPENING.search(line):
            block = "\n".join([line[opening.end() :], *lines[number:]])
            return [""] * (number - 1) + _CLOSING.split(block, maxsplit=1)[0].split("\n")
        if re.match(
            r"(?i)x\s*=|[\dbo$]+!|[.O*@x01]+$|-?\d+ -?\d+$", line
        ):  # the pattern has begun without one
            break
    return lines


def numbered(lines: Lines) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, with their numbers."""
    return ((number, text) for number, line in enumerate(lines, 1) if (text := line.strip()))


def is_comment(line: str) -> bool:
    """Whether a stripped line is a comment. A row of cells drawn with `#` is not one."""
    return line.startswith(("!", "#")) and not re.fullmatch(r"#(?!O?$)[#.O*]*", line)


def printable(text: str) -> str:
    """A name or comment without the codes that would control a terminal."""
    return "".join(c if c.isprintable() else " " for c in text[:500]).strip()


def damaged(number: int, cause: str) -> BadInputError:
    return BadInputError(f"line {number}: {cause}")


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Name the line in any refusal."""
    try:
        yield
    except BadInputError as error:
        raise damaged(number, str(error)) from None
