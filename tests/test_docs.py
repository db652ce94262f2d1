"""The manual says what the product does.

`python tests/test_docs.py [PAGE ...]` rewrites the reference, and the output on those pages.
In a block marked `console`, each line after a `$` is run, and what follows must be what it prints.
Each page begins in an empty folder.
"""

import csv
import doctest
import inspect
import os
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest
import typer

from lifecat import Catalogue
from lifecat.cli.app import app
from lifecat.cli.options import ANY_PATTERN
from lifecat.formats.census import ids_in, read_census
from lifecat.questions.filter import Criteria
from support import ROOT, copied, lifecat

DOCS = ROOT / "docs"
REFERENCE = DOCS / "commands.md"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]

CONSOLE = re.compile(r"(?<=```console\n).*?(?=```)", re.DOTALL)
PASSING = re.compile(r"Compiling |Estimate for |.*(left|so far.*|, of .*)$|.*outgrown its estimate")
SECONDS = re.compile(r"[\d.,]+ seconds")


def _with(marker):
    pages = [page for page in PAGES if marker in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def _reference():
    """The page's own introduction, the options that commands share, and then each command."""
    commands = typer.main.get_command(app).commands
    helps = {name: _help_of(command) for name, command in commands.items()}
    place = "rows", "cols", "rule", "topology"
    groups = {
        "Filters": [x for key, x in helps["query"].items() if key in Criteria.__annotations__],
        "Place options": [helps["identify"][key] for key in place],
    }
    uses = Counter(x for own in helps.values() for key, x in own.items() if key not in place)
    common = [x for x, n in uses.items() if n > 2 and x[0][0] == "-" and x not in groups["Filters"]]
    common += [helps["count"][key] for key in place]
    sections = [REFERENCE.read_text("utf-8").partition("\n## ")[0]]
    for title, records in (groups | {"Common options": common}).items():
        sections.append(f"## {title}\n\n```text\n{_listed(records)}```\n")
    for name, command in commands.items():
        own, also = list(helps[name].values()), []
        if sources := [record for record in own if ANY_PATTERN in record[1]]:
            also.append(f"`{sources[0][0].split()[0]}`")
            own.remove(sources[0])
        for title, records in groups.items():
            if 2 * len(set(own) & set(records)) > len(records):
                also.append(f"the [{title.lower()}](#{title.lower().replace(' ', '-')})")
                own = [record for record in own if record not in records]
        if shared := [f"`{re.search('--[a-z]+', x[0])[0]}`" for x in own if x in common]:
            also.append(f"[{', '.join(shared)}](#common-options)")
        words = inspect.cleandoc(command.help).partition("\b\n")[0]
        block = _listed(x for x in own if x not in common)
        text = f"## {name}\n\n{words.strip()}\n" + (f"\n```text\n{block}```\n" if block else "")
        sections.append(f"{text}\nIt also takes {', '.join(also)}.\n" if also else text)
    return "\n".join(sections)


def _help_of(command):
    records = {each.name: each.get_help_record(typer.Context(command)) for each in command.params}
    return {name: record for name, record in records.items() if record}


def _listed(records):
    lines = (f"{re.sub(r' <(str|int|list.*)>', '', names):30} {help}" for names, help in records)
    return "".join(textwrap.fill(x, 100, subsequent_indent=" " * 31) + "\n" for x in lines)


def _printed(line, folder):
    """What a line of the shell prints. A first `lifecat` runs in this process, which is quicker."""
    first, rest = re.fullmatch(r"(lifecat [^|>]*)?(.*)", line, re.DOTALL).groups()
    output, messages = "", []
    if first:
        done = lifecat(*shlex.split(first, comments=True)[1:], cwd=folder)
        output, messages = done.stdout, done.stderr.splitlines(keepends=True)
        rest = rest and f"cat {rest}"
    if rest:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        options = {"cwd": folder, "env": os.environ | {"PATH": path}, "input": output}
        output = subprocess.check_output(["sh", "-c", rest], encoding="utf-8", **options)
    return output + "".join(message for message in messages if not PASSING.match(message))


def _run_again(text, folder):
    """A page with what its commands print now."""

    def block(match):
        lines = re.findall(r"^\$ (.*(?:\n> .*)*)", match[0], re.MULTILINE)
        printed = [f"$ {x}\n{_printed(x.replace(chr(10) + '> ', chr(10)), folder)}" for x in lines]
        return "".join(printed).rstrip() + "\n"

    with mock.patch.dict(os.environ, COLUMNS="100"):
        return CONSOLE.sub(block, text)


def test_the_command_reference_is_the_help():
    assert REFERENCE.read_text("utf-8") == _reference(), "run: python tests/test_docs.py"


@_with("```console")
def test_commands_print_what_the_page_shows(page, tmp_path):
    text = page.read_text("utf-8")
    assert SECONDS.sub("", _run_again(text, tmp_path)) == SECONDS.sub("", text)


@_with("```pycon")
def test_the_python_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8").replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted
    assert not failed


def _table(name, **wanted):
    rows = csv.DictReader((DOCS / "tables" / name).read_text("utf-8").splitlines())
    return [row for row in rows if all(row[key] == str(value) for key, value in wanted.items())]


@pytest.mark.parametrize("file", sorted(DOCS.glob("results/*.xz")), ids=lambda file: file.name)
def test_the_tables_of_results_say_what_a_census_file_holds(file):
    census, ids = read_census(file), list(ids_in(file))
    if census.scope.kind:
        (row,) = _table(
            "objects.csv", period=census.scope.period, spaceships=census.scope.spaceships
        )
        claim = census.scope.max_population, len(ids), census.digest[:16]
        assert (int(row["max_population"]), int(row["patterns"]), row["digest"]) == claim
        return
    periods = Counter(1 if id[1] == "s" else int(id[2 : id.index("_")]) for id in ids)
    by_period = _table("periods.csv", **census.grid.record())
    assert {int(row["period"]): int(row["patterns"]) for row in by_period} == periods
    (row,) = _table("tori.csv" if census.grid.torus else "bounded.csv", **census.grid.record())
    assert (int(row["patterns"]), row["digest"]) == (len(ids), census.digest[:16])


def test_the_table_of_fates_says_what_the_shipped_catalogue_holds(db):
    with Catalogue(copied(DOCS / "results" / "6x6-fates.db", db)) as catalogue:
        for topology in ("bounded", "torus"):
            assert catalogue.estimate_fates(6, 6, topology=topology) == []
            (fates,) = catalogue.fates(6, 6, topology=topology)
            (row,) = _table("fates.csv", **fates.grid.record())
            keys = row.keys() & fates.record().keys()
            assert {key: str(fates.record()[key]) for key in keys}.items() <= row.items()
            assert "die_out" in keys


def test_each_table_of_results_has_its_numbers_in_the_csv_beside_it():
    text = (DOCS / "results.md").read_text("utf-8")
    tables = re.findall(r"\[CSV\]\(tables/([\w-]+\.csv)\)[^|#]*\n\|.*\n\|.*\n((?:\|.*\n)+)", text)
    assert len(tables) == len(re.findall(r"^\|.*-:\|", text, re.MULTILINE))
    for name, lines in tables:
        rows = [set(row.values()) for row in _table(name)]
        for line in lines.splitlines():
            numbers = {x.replace(",", "") for x in re.findall(r"(?<=\| )[\d,]+(?= \|)", line)}
            assert any(numbers <= row for row in rows), line


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    linked = {}
    for page in (*PAGES, ROOT / "CHANGELOG.md"):
        links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        linked[page] = {(page.parent / link).resolve() for link, _ in links}
        for link, anchor in links:
            target = page.parent / (link or page.name)
            assert target.exists(), (page, link)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else []
            anchors = [re.sub(r"[^\w-]", "", x.lower().replace(" ", "-")) for x in headings]
            assert not anchor or anchor in anchors, (page, anchor)
    listed = linked[ROOT / "README.md"] | linked[DOCS / "internals" / "architecture.md"]
    assert {page.resolve() for page in PAGES[1:]} <= listed


if __name__ == "__main__":
    REFERENCE.write_text(_reference(), "utf-8")
    for page in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            page.write_text(_run_again(page.read_text("utf-8"), folder), "utf-8")
