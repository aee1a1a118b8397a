"""A seeded slice of the calibration study: it meets the targets, and needs every correction."""

from dataclasses import fields, replace

import pandas as pd
import pytest

from benchmarks.calibration import fit, measures, yes_no
from benchmarks.calibration.populations import Synthetic
from benchmarks.calibration.study import pilots
from benchmarks.calibration.truth import truth_of
from core.sufficiency import learning
from core.sufficiency.corrections import FITTED, Corrections

pytestmark = pytest.mark.slow

OF_THE_INTERVAL = ("choice", "few_rows")
MANY_TERMS = Synthetic("dense", 12, 0.9)
UNEVEN = Synthetic("dense", 4, 0.6, "skewed", "unequal")
POPULATIONS = [
    Synthetic("sparse", 10, 0.5, "correlated"),
    Synthetic("dense", 8, 0.4, "factors", "unequal"),
    Synthetic("tapering", 8, 0.6, "categories"),
    Synthetic("tapering", 20, 0.6, "skewed", "heavy"),
    Synthetic("dense", 5, 0.5, "skewed", "skewed"),
    MANY_TERMS,
    UNEVEN,
]
# A correction is judged on the kinds of population that it is for. Where nearly every term is
# strong, no luck is left in the choice.
JUDGED_ON = {"influence": [UNEVEN], "held": [UNEVEN], "luck": POPULATIONS[:5]}


@pytest.fixture(scope="module", autouse=True)
def rough():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learning, "_WORK", learning._WORK / 6)  # many rough pilots beat a few fine
        patch.setattr(Synthetic, "options", {"independent": True})
        yield


@pytest.fixture(scope="module")
def records():
    sizes = {30: 2, 50: 2}
    found = [pilots(each, truth_of(each), 10, fixed_sizes=sizes) for each in POPULATIONS]
    return pd.DataFrame([record for each in found for record in each])


def test_the_slice_meets_the_studys_targets(records):
    assert measures.sufficient(records, 0.25, 0.5) <= 0.01
    assert measures.sufficient(records, 2) >= 0.85 and measures.sufficient(records, 4) >= 0.97
    long_tailed = records["population"].str.contains("skewed")  # held to the real tables' target
    assert measures.median_factor(records[~long_tailed]) <= 1.2
    assert measures.median_factor(records) <= 1.3
    assert 0.72 <= measures.range_covers(records) <= 0.92
    assert 0.72 <= measures.mean_of(records, "acceptable covered") <= 0.92
    assert 0.85 <= measures.interval_covers(records) <= 0.96
    for times in (2, 4):
        assert measures.mean_of(records, f"error at {times}") == pytest.approx(1, abs=0.05)


def test_the_fit_rescores_pilots_as_a_check_does(records):
    """So a correction that a check stops applying shows here."""
    again, answered = fit.rescored(records, FITTED), records["estimate"] > 20
    for column in ("estimate", "low", "high"):  # a check rounds them to two figures
        said, expected = records[column][answered], again[column][answered]
        assert list(said.clip(20)) == pytest.approx(list(expected.clip(20)), rel=0.051)
    for column in ("error", "error low", "error high"):
        assert list(records[column]) == pytest.approx(list(again[column]))


@pytest.mark.parametrize("name", [each.name for each in fields(FITTED) if each.name != "rare"])
def test_the_slice_is_worse_without_any_one_correction(records, name):
    def most_passed(corrections):
        """The share of true errors past one end of the 90% interval."""
        said = fit.rescored(records, corrections)
        true = said["true error"]
        return max((true < said["error low"]).mean(), (true > said["error high"]).mean())

    if name in OF_THE_INTERVAL:
        assert most_passed(FITTED) <= 0.05 < most_passed(replace(FITTED, **{name: 0}))
    else:
        kinds = [each.name for each in JUDGED_ON.get(name, POPULATIONS)]
        assert fit.worth(records[records["population"].isin(kinds)], FITTED)[name] > 1


def test_rare_events_are_worse_without_their_correction():
    population = yes_no.Simulated("tapering", 8, 2.0, 0.05, 0.3)
    found = pd.DataFrame(yes_no.pilots(population, yes_no.true_rows_needed(population), 5))
    losses = [fit.centre_loss(fit.rescored(found, each)) for each in (FITTED, Corrections(rare=0))]
    assert losses[0] < losses[1]
