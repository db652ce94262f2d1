"""Which files of this package a kernel can contain, as told by their `import` statements."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_PACKAGE_NAME = __name__.partition(".")[0]
_PACKAGE_FOLDER = Path(__file__).parents[1]


@cache
def source_of(file: Path) -> bytes:
    """A file as it was when first read. Later edits do not change the code that is running."""
    return file.read_bytes()


def sources_of(first: Path) -> set[Path]:
    """A file, and the files of this package that it imports, directly or not.

    Imports inside functions count only in the first file, whose functions may build a kernel or
    choose one to check. In other files they hold no compiled code.
    """
    found, waiting = {first}, list(_imported_by(first, in_functions=True))
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _imported_by(file, in_functions=False)
    return found


@cache
def _imported_by(file: Path, in_functions: bool) -> list[Path]:
    modules = []
    for statement in _statements(ast.parse(source_of(file)).body, in_functions):
        if isinstance(statement, ast.ImportFrom):
            modules += _modules_named(file, statement)
        elif isinstance(statement, ast.Import):
            for alias in statement.names:  # `import a.b` gives access to both `a` and `a.b`.
                package, *parts = alias.name.split(".")
                if package == _PACKAGE_NAME:
                    modules += [_PACKAGE_FOLDER.joinpath(*parts[:n]) for n in range(len(parts) + 1)]
    files = [path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in modules]
    return [file for file in files if file.is_file()]


def _modules_named(file: Path, statement: ast.ImportFrom) -> list[Path]:
    """The paths, without a suffix, of `a` and of `a.b` in `from a import b`. One may not exist."""
    parts = statement.module.split(".") if statement.module else []
    if statement.level:
        module = file.parents[statement.level - 1].joinpath(*parts)
    elif parts[0] == _PACKAGE_NAME:
        module = _PACKAGE_FOLDER.joinpath(*parts[1:])
    else:
        return []
    return [module, *(module / alias.name for alias in statement.names)]


def _statements(nodes: Iterable[ast.AST], in_functions: bool) -> Iterator[ast.AST]:
    """The statements at any depth, but for those that only a type checker reads."""
    for node in nodes:
        if isinstance(node, ast.If) and _is_type_checking(node.test):
            yield from _statements(node.orelse, in_functions)
        elif isinstance(node, ast.FunctionDef) and not in_functions:
            continue
        elif not isinstance(node, ast.expr):
            yield node
            yield from _statements(ast.iter_child_nodes(node), in_functions)


def _is_type_checking(condition: ast.expr) -> bool:
    return ast.unparse(condition) in ("TYPE_CHECKING", "typing.TYPE_CHECKING")
