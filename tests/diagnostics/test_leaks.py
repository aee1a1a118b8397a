import numpy as np
import pandas as pd
import pytest

from core import check
from core.check import arrange
from core.diagnostics.leaks import find_leaks
from core.settings import Settings
from core.validation.trace import trace_curves

ROWS, WILD = 120, 1234567.8


def table(seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(ROWS, 4)), columns=list("abcd"))
    frame["other"] = rng.lognormal(size=ROWS)
    return frame.assign(y=np.exp(2 + 0.4 * frame.a + 0.5 * rng.normal(size=ROWS)))


def leaks(frame, **options):
    sample = arrange(frame, Settings.of(response="y", subsamples=1, **options))
    found = find_leaks(sample, trace_curves(sample), False)
    return {name for leak in found for name in leak.columns}


FORMS = {
    "log": {"z": lambda f: np.log(f.y)},
    "rounded log": {"z": lambda f: np.log(f.y).round(1)},
    "inverse": {"z": lambda f: 1 / f.y},
    "rank": {"z": lambda f: f.y.rank(pct=True)},
    "top-coded": {"z": lambda f: f.y.clip(upper=10)},
    "yes or no": {"z": lambda f: (f.y > 8) * 1},
    "bands": {"z": lambda f: pd.cut(f.y, [0, 5, 10, 99], labels=["low", "mid", "high"])},
    "log with gaps": {"z": lambda f: np.log(f.y).mask(f.index % 3 == 0)},
    "log with a slip": {"z": lambda f: np.log(f.y) + 0.02 * (f.index % 50 == 0)},
    "asked only of some": {"z": lambda f: f.other.mask(f.y < 6)},
    "two forms": {"z": lambda f: np.log(f.y), "w": lambda f: f.y**2},
    "parts": {"z": lambda f: f.y - f.other, "other": lambda f: f.other},
    "parts with gaps": {"z": lambda f: (f.y - f.b).mask(f.index % 9 == 0), "b": lambda f: f.b},
    "rounded parts": {"z": lambda f: (f.y - 9 * f.b).round(), "b": lambda f: (9 * f.b).round()},
    "large parts": {"z": lambda f: f.y + 1e4 * f.b, "b": lambda f: 1e4 * f.b},
    "ratio": {"z": lambda f: f.y * f.other, "other": lambda f: f.other},
}


@pytest.mark.parametrize("form", FORMS)
def test_the_response_in_another_form_is_named_and_nothing_else(form):
    assert leaks(table().assign(**FORMS[form])) == FORMS[form].keys()


@pytest.mark.parametrize("form", ["log", "parts", "ratio"])
def test_it_is_found_when_the_response_is_logged(form):
    assert leaks(table().assign(**FORMS[form]), log_response=True) == FORMS[form].keys()


def test_it_is_found_when_changes_are_modelled():
    frame = table().assign(**FORMS["log"], t=range(ROWS))
    assert leaks(frame, time="t", difference=True) == {"z"}


def test_a_response_that_is_bands_of_a_predictor_is_named():
    assert leaks(table().assign(y=lambda f: np.digitize(f.b, [-1, 0, 1]))) == {"b"}


INNOCENT = {
    "plain": {},
    "strong predictor": {"y": lambda f: 30 * f.a + f.y / 10},
    "strong treatment": {"z": lambda f: f.index % 3, "y": lambda f: f.y + 80 * f.z},
    "one wild row": {
        "b": lambda f: f.b.mask(f.index == 5, WILD),
        "y": lambda f: f.y.mask(f.index == 5, WILD),
    },
    "never together": {"z": lambda f: f.other * (f.b > 0), "y": lambda f: f.y * (f.b < -0.2)},
    "rare and exclusive": {"z": lambda f: (f.index < 60) * 1, "y": lambda f: (f.index > 85) * 1},
    "rare event": {"y": lambda f: (f.a == f.a.max()) * 1},
    "growth": {
        "year": lambda f: 1900 + f.index,
        "z": lambda f: f.other.cumsum(),
        "y": lambda f: f.y.cumsum(),
    },
}


@pytest.mark.parametrize("case", INNOCENT)
def test_no_alarm(case):
    assert leaks(table().assign(**INNOCENT[case]), real_values={"b": WILD, "y": WILD}) == set()


def test_one_click_gives_the_verdict_without_every_cause_of_an_exact_fit():
    frame = table().assign(z=lambda f: f.y - f.b, w=lambda f: f.y + f.c)
    options = {"forced": ("z", "a"), "extra_terms": (("square", "b"),), "focus_term": "w"}
    report = check(frame, "y", **options)
    (warning,) = report.warnings
    assert report.wording.title == "Exact fit"
    assert report.to_dict()["leaks"] == list(warning.columns)
    assert all(f'"{name}"' in str(report) for name in report.leaks)
    assert "response in another form" in report.methods
    after = check(frame, "y", **options | dict(warning.remedies[0].changes))
    assert after.verdict is not None
    assert (after.leaks, after.sample.forced[0].name) == ((), "a")
    assert set(report.leaks) == {"z", "b", "w", "c"}


def test_no_click_is_offered_that_would_leave_no_predictor():
    (warning,) = check(table()[["a"]].assign(y=lambda f: 2 * f.a), "y").warnings
    assert (warning.columns, warning.remedies) == (("a",), ())


def test_a_lag_is_no_leak_but_the_change_since_it_is():
    frame = table().assign(t=range(ROWS), change=lambda f: f.y.diff())
    report = check(frame, "y", time="t", lags=1)
    assert report.leaks == ("change",)
    assert check(frame, "y", time="t", lags=1, **report.warnings[0].remedies[0].changes).verdict
