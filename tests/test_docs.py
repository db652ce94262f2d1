"""The manual says what the product does. `python tests/test_docs.py` rewrites the reference."""

import doctest
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lifecat.cli.app import COMMANDS, app
from lifecat.formats.census import ids_in, read_census
from support import ROOT

DOCS = ROOT / "docs"
REFERENCE = DOCS / "commands.md"


def _reference():
    """The page's own introduction, and then the help of each command."""
    sections = [REFERENCE.read_text("utf-8").partition("\n## ")[0]]
    for name in (command.__name__ for command in COMMANDS):
        result = CliRunner().invoke(app, [name, "--help"], prog_name="lifecat", terminal_width=100)
        assert result.exit_code == 0
        sections.append(f"## {name}\n\n```text\n{result.output}```\n")
    return "\n".join(sections)


def test_the_command_reference_is_the_help():
    assert REFERENCE.read_text("utf-8") == _reference(), "run: python tests/test_docs.py"


def test_the_python_examples_give_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / "python.md").read_text("utf-8").replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted
    assert not failed


def test_the_walk_through_runs_as_written(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / "walkthrough.md").read_text("utf-8"), re.DOTALL)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = subprocess.check_output(
        ["sh", "-ec", "".join(blocks)], cwd=tmp_path, env=os.environ | {"PATH": path}, timeout=300
    ).decode()
    assert "6 gliders" in printed
    assert printed.endswith("(95,)\n")
    assert {file.stem for file in tmp_path.glob("*.gif")} == {"glider", "oscillators", "run"}
    assert (tmp_path / "site" / "play.html").exists()


@pytest.mark.parametrize("file", sorted((DOCS / "results").iterdir()), ids=lambda file: file.name)
def test_the_results_page_says_what_a_census_file_holds(file):
    census, ids = read_census(file), list(ids_in(file))
    periods = Counter(1 if id[1] == "s" else int(id[2 : id.index("_")]) for id in ids)
    counts = "; ".join(f"**{period}** {number:,}" for period, number in sorted(periods.items()))
    sections = (DOCS / "results.md").read_text("utf-8").split("\n## ")
    (table,) = (x for x in sections if x.startswith("Tori" if census.grid.torus else "Bounded"))
    (row,) = (line for line in table.splitlines() if line.startswith(f"| {census.grid.size} |"))
    _, patterns, _, by_period, _, digest = row.strip("| ").split(" | ")
    assert (patterns, by_period, digest) == (f"{len(ids):,}", counts, f"`{census.digest[:16]}`")


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    pages = {*DOCS.rglob("*.md"), ROOT / "CHANGELOG.md"}
    for page in (*pages, ROOT / "README.md"):
        links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
        targets = {(page.parent / link).resolve() for link in links}
        assert all(target.exists() for target in targets), page
    assert {page.resolve() for page in pages} <= targets


if __name__ == "__main__":
    REFERENCE.write_text(_reference(), "utf-8")
