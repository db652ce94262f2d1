import json
import pickle
import re
import subprocess
import sys

import lifecat
from support import ROOT


def test_every_name_that_the_manual_uses_is_exported():
    manual = (ROOT / "docs" / "python.md").read_text()
    imported = ", ".join(re.findall(r"from lifecat import (.+)", manual)).split(", ")
    assert len(imported) > 3 and set(imported) <= set(dir(lifecat))
    assert all(getattr(lifecat, name).__name__ == name for name in lifecat.__all__)


def test_the_version_is_the_same_everywhere():
    assert f'version = "{lifecat.__version__}"' in (ROOT / "pyproject.toml").read_text()
    assert f"version: {lifecat.__version__}\n" in (ROOT / "CITATION.cff").read_text()


def test_importing_the_package_loads_nothing_heavy():
    script = "import lifecat, sys; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_every_folder_of_the_package_is_installed():
    listed = set(re.findall(r'"(lifecat[\w.]*)",', (ROOT / "pyproject.toml").read_text()))
    folders = (
        path.parent.relative_to(ROOT).parts for path in ROOT.glob("catalogue/**/__init__.py")
    )
    assert {".".join(("lifecat", *parts[1:])) for parts in folders} <= listed


def test_a_rule_is_still_a_string():
    for rule in (
        lifecat.Grid(3, 3, rule="highlife").rule,
        lifecat.lookup("block", rule="23/36").rule,
    ):
        assert isinstance(rule, str)
        assert (rule, repr(rule), json.dumps(rule)) == ("B36/S23", "'B36/S23'", '"B36/S23"')
        assert {"B36/S23": 1}[pickle.loads(pickle.dumps(rule))] == 1


def test_the_command_line_loads_neither_the_store_nor_the_compiler_until_it_needs_them():
    heavy = {"sqlalchemy", "numba", "matplotlib"}
    script = f"import lifecat.cli.app, sys; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
