"""The package as users get it, run outside the checkout."""

import ast
import json
import math
import os
import re
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from core import Simulation, check, simulate
from core.models.forward.kernel.f_test import log_p_value

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = """
import json, sys
from samplecheck.core import check, read_table
print(json.dumps(check(read_table("table.csv").frame, "y").to_dict()))
assert "streamlit" not in sys.modules and "core" not in sys.modules
"""


def test_the_command_and_the_library_agree_and_share_one_engine(installed, tmp_path):
    frame = simulate(Simulation()).frame
    frame.to_csv(tmp_path / "table.csv", index=False)
    (tmp_path / "core.py").write_text("raise SystemExit('the working folder was imported')")
    command = [installed / "samplecheck", "check", "table.csv", "--response", "y", "--json"]
    library = [installed / "python", "-c", LIBRARY]
    compiled = sorted(installed.parent.rglob("*.nbc"))
    expected = check(frame, "y").to_dict()
    for words in (command, library):
        answer = json.loads(subprocess.check_output(words, cwd=tmp_path))
        assert (answer["verdict"], answer["order"]) == (expected["verdict"], expected["order"])
        assert answer["expected_error"] == pytest.approx(expected["expected_error"])
    assert compiled and sorted(installed.parent.rglob("*.nbc")) == compiled  # it came ready


@pytest.mark.slow
def test_it_works_where_nothing_can_be_written():
    script = """
import os, tempfile
def refuse(*_, **__): raise PermissionError(13, "Read-only file system")
os.makedirs = tempfile.TemporaryFile = refuse
from core.models.forward.kernel import compiled, f_test
compiled._STAMP += os.environ["STALE"] == "yes"
f_test.log_p_value._cache = compiled._Caches(f_test.log_p_value.py_func)
print(f_test.log_p_value(0.5, 2, 10), len(f_test.log_p_value.stats.cache_hits))
"""
    log_p_value(0.5, 2, 10)
    for stale, hits in (("no", "1"), ("yes", "0")):
        words, env = [sys.executable, "-c", script], os.environ | {"STALE": stale}
        value, found = subprocess.check_output(words, cwd=ROOT, env=env, text=True).split()
        assert (float(value), found) == (pytest.approx(5 * math.log(0.5)), hits)


def test_every_imported_library_is_required():
    def canonical(name):
        return re.sub(r"[-_.]+", "-", name).lower()

    imported = set()
    for folder in ("core", "ui", "pages", "launcher"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    imported |= {alias.name.split(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    imported.add(node.module.split(".")[0])
    lines = (ROOT / "requirements.txt").read_text()
    required = set(map(canonical, re.findall(r"^[\w.-]+", lines, re.MULTILINE)))
    providers = packages_distributions()
    outside = imported - sys.stdlib_module_names - {"core", "ui"}
    assert not {name for name in outside if required.isdisjoint(map(canonical, providers[name]))}
