"""The effective size of a mean, where nothing is declared."""

import numpy as np
import pytest

from benchmarks.calibration import dependent_scenarios as tables
from core import InputError, check, effective_size


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_column_is_looked_at_and_not_a_regressions_residuals(rng):
    frame = tables.autoregressive(rng, candidates=2)
    frame["y"] = frame["x1"] + 0.2 * rng.standard_normal(200)
    assert not check(frame, "y").sample.plan.found
    assert effective_size(frame, "y").ess == effective_size(frame[["y"]], "y").ess < 50


def test_a_group_beside_the_column_is_used_and_named(rng):
    frame = tables.measured_in_groups(rng).assign(w=rng.uniform(1, 2, 400))
    for weights in (None, "w"):
        found = effective_size(frame, "y", weights)
        assert found.ess == pytest.approx(effective_size(frame, "y", weights, "school").ess)
        assert '"school"' in found.notes[0]
    assert effective_size(frame, "y", independent=True).ess == 400
    with pytest.raises(InputError, match="both independent"):
        effective_size(frame, "y", group="school", independent=True)


def test_near_copies_are_worth_their_cases(rng):
    assert effective_size(tables.near_copies(rng, jitter=0.05), "y").ess == pytest.approx(40, abs=4)


def test_a_year_and_its_months_order_the_rows(rng):
    frame = tables.autoregressive(rng, rows=120, candidates=1)
    months = "January Feb mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
    dated = frame.assign(year=1990 + np.arange(120) // 12, Month=months * 10)
    found = effective_size(dated.sample(frac=1, random_state=0), "y")
    assert found.ess == pytest.approx(effective_size(frame[["y"]], "y").ess)
