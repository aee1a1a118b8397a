import subprocess
import sys
from pathlib import Path

import pytest

from core.check import Stages
from core.sample.examples import EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_complete_and_holds_the_columns_that_its_settings_name(name):
    example = EXAMPLES[name]
    frame, settings = example.frame, example.settings
    assert {settings.response, settings.group, settings.time} - {None} <= set(frame.columns)
    assert not frame.isna().any(axis=None)
    assert "Simulated" in example.credit or "Public domain" in example.credit


def test_the_simulated_measurements_are_all_positive():
    assert (EXAMPLES["wheat"].frame > 0).all(axis=None)


def test_the_opening_example_loads_without_statsmodels():
    code = (
        "import sys; from core.sample.examples import EXAMPLES; "
        "next(iter(EXAMPLES.values())).frame; sys.exit('statsmodels' in sys.modules)"
    )
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", code], cwd=root).returncode == 0


def test_the_opening_example_clearly_falls_then_rises():
    example = next(iter(EXAMPLES.values()))
    curves = Stages(example.frame, example.settings).curves
    assert (curves.shape, curves.k1) == ("a", 4)
    assert {term.name for term in curves.order[:4]} == set(example.frame.columns[1:5])


@pytest.mark.parametrize(
    ("name", "structure"),
    [
        ("wheat", "independent"),
        ("states", "independent"),
        ("firms", "grouped"),
        ("economy", "serial"),
    ],
)
def test_an_example_has_the_structure_that_its_title_promises(name, structure):
    assert Stages(EXAMPLES[name].frame, EXAMPLES[name].settings).sample.units.structure == structure


@pytest.mark.parametrize(("name", "verdict"), [("wheat", "insufficient"), ("voters", "sufficient")])
def test_the_examples_show_both_verdicts(name, verdict):
    assert Stages(EXAMPLES[name].frame, EXAMPLES[name].settings).report.verdict == verdict
