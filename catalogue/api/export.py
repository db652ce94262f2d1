"""Patterns as files for other programs. A file is written whole, and never over a catalogue."""

import io
import logging
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import sha256
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, Unpack, cast

from more_itertools import spy

from ..errors import BadInputError, quoted
from ..figures import counted
from ..formats.drawing import start_of
from ..formats.exhibit import Exhibit
from ..formats.lines import packing
from ..formats.scenes import Style
from ..formats.writing import EXTENSIONS, PICTURES, file_of, format_of, sheet_of
from ..life.start import settle
from ..patterns.pattern import Pattern
from ..patterns.reached import pattern_reached
from ..patterns.wording import growth_lines, parts_text
from ..questions.filter import Criteria, parse_filter
from .identify import Identification, Outcome, identify
from .sources import ID, Source, Where, drawing_in

_SQLITE_HEADER = b"SQLite format 3\0"


@contextmanager
def writing_file(path: Path, catalogue: Path | None = None) -> Iterator[BinaryIO]:
    """A stream whose contents replace the file once the block has ended well.

    `catalogue` is the one in use, if it is a file.
    """
    try:
        with _opened(path, catalogue) as file, packing(file, path) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BadInputError(
            f"cannot write {quoted(path)}: {error.strerror}; choose another place"
        ) from None


def _opened(path: Path, catalogue: Path | None) -> AbstractContextManager[BinaryIO]:
    target = Path(os.path.realpath(path))  # A link stays a link.
    if _is_part_of_a_catalogue(target, catalogue):
        raise BadInputError(f"{quoted(path)} is a catalogue, which no output replaces; rename one")
    if not path.exists():
        return _creating(target)
    if (descriptor := _descriptor_of(path)) is not None:  # Opening it again would undo a `>>`.
        return open(descriptor, "wb", closefd=False)
    if not path.is_file():  # A device or a pipe has no contents to lose.
        return path.open("wb")
    if not os.access(target, os.W_OK):
        raise BadInputError(f"{quoted(path)} is read-only; make it writable, or choose another")
    return _overwriting(target)


def _descriptor_of(path: Path) -> int | None:
    """The number of the open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    if path.name.isdigit() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    return _descriptor_of(path.parent / path.readlink()) if path.is_symlink() else None


@contextmanager
def _creating(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".lifecat-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _overwriting(target: Path) -> Iterator[BinaryIO]:
    """It stays the same file, so it keeps its hard links, owner and permissions."""
    folder = target.parent if os.access(target.parent, os.W_OK) else None
    with TemporaryFile(dir=folder) as new, TemporaryFile(dir=folder) as old:
        yield new
        with target.open("rb") as file:
            shutil.copyfileobj(file, old)
        old.flush()
        try:
            _copy_over(new, target)
        except BaseException:
            _copy_over(old, target)
            raise


def _copy_over(contents: BinaryIO, target: Path) -> None:
    """The file is cut short only at the end, so on a full disk its old contents still fit."""
    contents.seek(0)
    with target.open("r+b") as file:
        shutil.copyfileobj(contents, file)
        file.truncate()


def _is_part_of_a_catalogue(path: Path, in_use: Path | None) -> bool:
    """Whether it is a SQLite file, or one of the logs that SQLite keeps beside one."""
    for file in {path, Path(re.sub("-(wal|shm|journal)$", "", str(path)))}:
        if not file.is_file():
            continue
        # The catalogue in use is not opened, since closing it would release SQLite's locks.
        if in_use and in_use.exists() and file.samefile(in_use):
            return True
        with file.open("rb") as contents:
            if contents.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                return True
    return False


Destination = str | PathLike[str] | BinaryIO
"""A folder, or a file that is open for bytes."""

_LONGEST_STEM = 120
_MOST_ON_A_SHEET = 500_000  # more cannot fit
_LONGEST_PERIOD, _GLANCE = 1000, 2_000_000  # How far a start is run, in generations and in cells.

log = logging.getLogger("lifecat")


def check_choices(format: str, has_sources: bool, criteria: Criteria, arranged: bool) -> None:
    if has_sources and (format == "census" or criteria.keys() - Where.__annotations__.keys()):
        raise BadInputError("an id or a name is one pattern; leave out either it or the filters")
    if format == "census" and arranged:
        raise BadInputError(
            "a census is whole and in order; drop `sort`, `limit`, `sheet`, `title` and `scale`"
        )


def searches_for(format: str, sheet: bool, criteria: Criteria) -> list[Criteria]:
    """The filters of an export. A stamp collection also takes the spaceships that pass its own."""
    if sheet and format == "post" and not (criteria.get("spaceships") or criteria.get("topology")):
        with suppress(BadInputError):  # No spaceship is walled, or has a symmetry such as D8.
            parse_filter(**(ships := criteria | {"spaceships": True}))
            return [criteria, ships]
    return [criteria]


def export(
    exhibits: Iterable[Exhibit],
    out: Destination,
    format: str,
    style: Style,
    sheet: bool = False,
    file: Path | None = None,
) -> int:
    """Write to an open file, or one file a pattern in a folder, and return how many there were."""
    if format not in PICTURES:
        if style.title is not None and not sheet:
            raise BadInputError("a `title` is for a picture or a `sheet`")
        for option, value in vars(style).items():
            if option != "title" and value != getattr(Style, option):
                raise BadInputError(f"`{option}` is for pictures; choose {', '.join(PICTURES)}")
    first, rest = spy(exhibits, 2)
    if file and format in PICTURES and not first:
        raise BadInputError(f"no pattern matches, so {quoted(file)} was not written")
    if sheet or (not isinstance(out, str | PathLike) and (format == "pdf" or style.steps)):
        return _export_sheet(list(islice(rest, _MOST_ON_A_SHEET)), out, format, style)
    if isinstance(out, str | PathLike):
        _make_folder(Path(out))
    elif format in PICTURES and len(first) > 1:
        raise BadInputError(
            f"one {format} file holds one pattern; make a `sheet`, or give a folder as `out`"
        )
    count = 0
    for count, exhibit in enumerate(rest, 1):
        data = file_of(exhibit, format, style)
        if isinstance(out, str | PathLike):
            with writing_file(Path(out, f"{_stem(exhibit)}.{EXTENSIONS[format]}")) as stream:
                stream.write(data)
        else:
            out.write(data if count == 1 else b"\n" + data)
    return count


def exhibits_of(
    sources: list[Source],
    format: str,
    settled: bool,
    pattern_of: Callable[..., Pattern],
    where: Where,
) -> list[Exhibit]:
    return [
        (None if settled else _as_drawn(each, format, **where))
        or Exhibit.of(pattern_of(each, **where))
        for each in sources
    ]


def _as_drawn(source: Source, format: str, **where: Unpack[Where]) -> Exhibit | None:
    """A source as it is drawn; None if it is an id, or the name of one, which has no drawing.

    Only a post says what a start becomes. For the other formats it is not run far.
    """
    drawing = drawing_in(source, names_first=True)
    if drawing.format == ID:
        return None
    start = start_of(drawing, **where)
    if not (start.grid or start.board.any()):
        raise BadInputError("the pattern has no live cell; check the source")
    if format == "post":
        grid = start.grid.record() if start.grid else {"rule": start.rule, "topology": "plane"}
        found = identify(start.board, **grid)
        pattern = found.pattern if found.transient == 0 else None
        title = drawing.title or (found.growth.name if found.growth else None)
        return Exhibit.as_drawn(start, title, pattern, _fate_of(found))
    ending = settle(start, _LONGEST_PERIOD, lambda now, cells: now * len(cells) > _GLANCE)
    pattern = pattern_reached(start, ending) if ending.transient == 0 else None
    if format == "gif" and not pattern:
        log.info("A start that is no cycle is drawn still; lifecat evolve `format` gif runs it.")
    return Exhibit.as_drawn(start, drawing.title, pattern)


def _fate_of(found: Identification) -> str:
    if found.outcome is Outcome.DIED_OUT:
        return f"Dies out at generation {found.transient:,}"
    if found.ash:
        objects = parts_text(found.ash.objects, ", ")
        return f"Settles at generation {found.ash.generation:,} into {objects}"
    if found.period:
        return f"Settles at generation {found.transient:,} into period {found.period:,}"
    if found.growth:
        return "\n".join(growth_lines(found.growth))
    return f"Has not settled after {counted(found.generations, 'generation')}"


def _export_sheet(exhibits: list[Exhibit], out: Destination, format: str, style: Style) -> int:
    if format not in ("rle", "post", *PICTURES):
        raise BadInputError(f"a `sheet` is rle, post, {', '.join(PICTURES)}")
    if exhibits:
        stream_in(out).write(sheet_of(exhibits, format, style))
    return len(exhibits)


def stream_in(out: Destination) -> BinaryIO:
    if isinstance(out, str | PathLike):
        raise BadInputError("this is one file, and `out` is a folder; use `file`")
    return out


@contextmanager
def destination(
    out: Destination | None, file: Path | None, catalogue: Path | None
) -> Iterator[Destination]:
    if (out is None) == (file is None):
        raise BadInputError("give either a `file` or a folder as `out`")
    if file:
        with writing_file(file, catalogue) as stream:
            yield stream
    elif isinstance(out, str | PathLike) or (
        hasattr(out, "write") and not isinstance(out, io.TextIOBase)
    ):
        yield cast("Destination", out)
    else:
        raise BadInputError("`out` must be a folder, or a file that is open for bytes")


def _make_folder(folder: Path) -> None:
    if format_of(folder) and not folder.is_dir():
        log.warning(
            "`out` names a folder; to write the one file %s, use `file`.", quoted(folder.name)
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(
            f"cannot make the folder {quoted(folder)}: {error.strerror}; choose another `out`"
        ) from None


def _stem(exhibit: Exhibit) -> str:
    """Its id, or else its name and a digest. An id that is too long also ends in a digest."""
    if exhibit.pattern and len(exhibit.pattern.id) <= _LONGEST_STEM:
        return exhibit.pattern.id
    whole = exhibit.pattern.id if exhibit.pattern else exhibit.start.rle
    name = re.sub("[^a-z0-9]+", "-", (exhibit.name or "").lower()).strip("-")
    words = whole if exhibit.pattern else name
    return f"{words[: _LONGEST_STEM - 17] or 'unnamed'}-{sha256(whole.encode()).hexdigest()[:16]}"
