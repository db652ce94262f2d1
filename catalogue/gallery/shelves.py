"""Putting a stream in another order, with a file in place of memory."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

_HELD = 10_000  # items that wait in memory


class Shelves:
    """Items come back in the order of their keys, and those of one key in the order they came."""

    def __init__(self, file: IO[bytes]):
        self._file, self._count = file, 0
        self._waiting = defaultdict[Any, list[Any]](list)
        self._offsets = defaultdict[Any, list[int]](list)

    def put(self, key: Any, item: Any) -> None:
        self._waiting[key].append(item)
        self._count += 1
        if not self._count % _HELD:
            for each, items in self._waiting.items():
                self._offsets[each].append(self._file.tell())
                pickle.dump(items, self._file)
            self._waiting.clear()

    def __iter__(self) -> Iterator[Any]:
        for key in sorted(self._offsets.keys() | self._waiting.keys()):
            for offset in self._offsets[key]:
                self._file.seek(offset)
                yield from pickle.load(self._file)
            yield from self._waiting[key]
