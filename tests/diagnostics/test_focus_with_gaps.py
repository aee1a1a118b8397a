import numpy as np
import pandas as pd
import pytest

from core.diagnostics.focus import focus_on
from core.sample.prepare import prepare
from core.settings import Settings

EFFECT = 0.4


def confounded(rows, rng, noise_columns=0):
    """The confounder is missing more often at high doses: filling it would leave a bias."""
    age = rng.exponential(size=rows)
    dose = 0.8 * age + 0.6 * rng.normal(size=rows)
    y = EFFECT * dose + 2 * age + rng.normal(size=rows)
    age[rng.random(rows) < np.where(dose > 1, 0.5, 0.1)] = np.nan
    dose[rng.random(rows) < 0.1] = np.nan
    others = rng.normal(size=(rows, noise_columns))
    others[rng.random(others.shape) < 0.05] = np.nan
    return pd.DataFrame(others).assign(age=age, dose=dose, y=y)


@pytest.mark.parametrize("role", [{}, {"weights": "w"}, {"group": "g"}, {"time": "t"}])
def test_one_effect_is_that_of_the_whole_rows(role):
    rng = np.random.default_rng(0)
    frame = confounded(300, rng).assign(
        w=rng.uniform(1, 3, 300), g=np.arange(300) // 5, t=range(300)
    )
    filled, dropped = (
        focus_on(prepare(frame, Settings("y", ("age", "dose"), gaps=gaps, **role)), "dose", 0.2)
        for gaps in ("fill", "drop")
    )
    assert filled.rows == len(frame.dropna())
    assert filled.estimate.interval == pytest.approx(dropped.estimate.interval, rel=0.01)
    to_collect = dropped.rows_needed.estimate * 300 / filled.rows
    assert filled.rows_needed.estimate == pytest.approx(to_collect, rel=0.02)


@pytest.mark.slow
def test_the_interval_covers_and_the_rows_needed_give_their_power():
    rng = np.random.default_rng(1)

    def study(rows):
        return focus_on(prepare(confounded(rows, rng), Settings("y")), "dose", EFFECT)

    pilots = [study(150) for _ in range(300)]
    covered = [one.estimate.interval[0] < EFFECT < one.estimate.interval[1] for one in pilots]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)
    detected = np.mean([one.estimate.p_value < 0.05 for one in pilots])
    assert np.mean([one.power for one in pilots]) == pytest.approx(detected, abs=0.07)
    needed = int(np.median([one.rows_needed.estimate for one in pilots]))
    power = np.mean([study(needed).estimate.p_value < 0.05 for _ in range(300)])
    assert power == pytest.approx(0.8, abs=0.06)


def test_with_no_whole_row_it_adjusts_for_the_columns_that_matter():
    frame = confounded(400, np.random.default_rng(2), noise_columns=150)
    found = focus_on(prepare(frame, Settings("y")), "dose", None)
    assert found.selected
    assert "age" in found.adjusted_for
    assert found.rows == len(frame.rename(columns=str)[["dose", *found.adjusted_for]].dropna())
    assert found.estimate.interval[0] < EFFECT < found.estimate.interval[1]


def test_the_gap_itself_can_be_the_focus():
    rng = np.random.default_rng(3)
    kind = rng.choice(np.array(["a", "b", "c", None]), 300)
    frame = pd.DataFrame({"kind": kind, "y": 2 * pd.isna(kind) + rng.normal(size=300)})
    found = focus_on(prepare(frame, Settings("y")), "kind = (missing)", None)
    assert (found.rows, found.estimate.value) == (300, pytest.approx(2, abs=0.4))
