"""Replacing a gallery's folder all at once, and never anything else."""

import math
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import BadInputError, quoted

MARK = ".lifecat-gallery"
"""The file that makes a folder ours. It lists what we put there, below this heading."""

_HEADING = "Written by lifecat gallery. A rebuild replaces:"
_TIDYING = 0.5  # seconds, after Ctrl-C. A busy disk can take minutes to delete a large site.


@contextmanager
def replacing(out: Path, catalogue: Path | None = None) -> Iterator[Path]:
    """An empty folder beside `out`, which takes its place if the block ends well.

    It is refused if that would delete the `catalogue`.
    """
    name = quoted(out)
    try:
        with suppress(FileNotFoundError):
            out.stat()  # `resolve` takes a loop of links for a fault of the program
        out = out.resolve()
        _check(out, name)
        if catalogue and any(catalogue.resolve().is_relative_to(out / x) for x in _ours(out)):
            raise BadInputError(f"the catalogue is among the pages of {name}; move it away")
        work = out.with_name(f".{out.name}.lifecat")
        with _locked(work, name):
            new, replaced = work / "new", False
            try:
                _recover(work, out)
                new.mkdir()
                yield new
                written = sorted(entry.name for entry in new.iterdir())
                (new / MARK).write_text("\n".join([_HEADING, *written, ""]), newline="\n")
                _check(out, name, written)
                if out.exists():
                    shutil.copymode(out, new)
                    out.rename(work / "old")
                new.rename(out)
                replaced = True
                _recover(work, out)
            except KeyboardInterrupt as stop:
                stop.add_note(f"The gallery was {'published' if replaced else 'not changed'}.")
                if not _recover(work, out, time.monotonic() + _TIDYING):
                    stop.add_note(f"Delete {work}, or leave that to the next build.")
                raise
            except BaseException:
                _recover(work, out)
                raise
    except OSError as error:
        raise BadInputError(
            f"cannot write the gallery to {name} ({error.strerror}); "
            "it needs room, and the right to write in the folder above"
        ) from None


def _check(out: Path, name: str, written: Sequence[str] = ()) -> None:
    if out.exists() and not out.is_dir():
        raise BadInputError(f"{name} is a file; give `out` a folder")
    if out.exists() and any(out.iterdir()) and not _ours(out):
        raise BadInputError(
            f"{name} is not empty and is not a lifecat gallery; give `out` a new or empty folder"
        )
    for entry in sorted(set(written) - _ours(out)):
        if (out / entry).exists():
            raise BadInputError(f"{name} has a {quoted(entry)} that is not lifecat's; move it away")
    if os.path.ismount(out):
        raise BadInputError(f"{name} is a mount point; give `out` a folder inside it")
    if Path.cwd().is_relative_to(out):
        raise BadInputError(
            f"{name} is replaced whole, so it cannot hold the current folder; run from outside it"
        )


def _ours(folder: Path) -> set[str]:
    """The names that a build put in the folder; none if it is not a gallery."""
    mark = folder / MARK
    lines = mark.read_text(errors="replace").splitlines() if mark.is_file() else []
    return {MARK, *lines[1:]} if lines[:1] == [_HEADING] else set()


@contextmanager
def _locked(work: Path, name: str) -> Iterator[None]:
    work.mkdir(parents=True, exist_ok=True)
    try:
        (lock := FileLock(work / "lock")).acquire(blocking=False)
    except Timeout:
        raise BadInputError(f"another build is writing {name}; let it finish") from None
    try:
        yield
    finally:
        # Once the lock's file has gone, the next build may begin. `rmdir` leaves a folder in use.
        with suppress(OSError):
            (work / "lock").unlink()
        lock.release()
        with suppress(OSError):
            work.rmdir()


def _recover(work: Path, out: Path, deadline: float = math.inf) -> bool:
    """Finish or undo a replacement, wherever it stopped. Files that others added are kept.

    Returns whether there was time to delete the files that are left over.
    """
    old, spent = work / "old", work / "spent"
    if old.exists() and not out.exists():
        old.rename(out)
    elif old.exists():
        ours = _ours(old)
        for entry in old.iterdir():
            if entry.name not in ours and not (out / entry.name).exists():
                entry.rename(out / entry.name)
        old.rename(spent)
    for folder in (spent, work / "new"):
        for file in (Path(at, name) for at, _, names in os.walk(folder) for name in names):
            if time.monotonic() > deadline:
                return False
            file.unlink()
        if folder.exists():
            shutil.rmtree(folder)
    return True
