"""Whatever `check` accepts must give strict JSON, sentences and figures."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from core import InputError, check
from core.report.figures import diagnostics as charts

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning:core.diagnostics")

RESPONSES = {
    "noise": lambda f, noise: noise,
    "signal": lambda f, noise: f.x0 + 0.3 * noise,
    "exact": lambda f, noise: 2 * f.x0,
    "exact but one": lambda f, noise: 2 * f.x0 + (f.index == 1),
    "parabola": lambda f, noise: (f.x0 - f.x0.mean()) ** 2,
    "levels": lambda f, noise: f.kind.map({"a": 1, "b": 2, "lone": 9}) + 0.1 * noise,
    "binary": lambda f, noise: 1.0 * (f.x0 + noise > 0),
    "skewed": lambda f, noise: np.exp(f.x0 + 2 * noise),
}
ROWS = [{}, {"weights": "w"}, {"group": "g"}, {"time": "t"}, {"time": "t", "weights": "w"}]
ROWS += [{"time": "t", "difference": True}, {"group": "g", "weights": "w"}]
TERMS = [{}, {"forced": ["kind"]}, {"forced": ["x0", "copy"]}, {"max_terms": 1}]
TERMS += [{"functions": ["square", "log"], "hierarchy": True}]


def show_everything(report):
    json.dumps(report.to_dict(), allow_nan=False)
    found, words = report.diagnostics, report.diagnostics_wording
    said = [str(report), words.omissions, words.reset, words.paper_check, words.f_test_terms]
    said += [words.opinions_basis, *words.twins, *words.sign_conflicts, str(words.opinions)]
    said += [report.focus_wording.method, *map(words.influence, found.influential_rows)]
    assert not {"nan", "inf", "−inf"} & {word.strip(".,()") for word in " ".join(said).split()}
    charts.selection_shares(found)
    charts.focus_interval(found.focus, 1.0)
    if found.has_residuals:
        charts.residuals_by_prediction(found)
        charts.normal_plot(found)
        charts.residuals_by_term(found, report.sample.terms[0])


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    rows=st.sampled_from([4, 5, 6, 9, 12, 30]),
    width=st.sampled_from([1, 3, 40]),
    response=st.sampled_from(list(RESPONSES)),
    structure=st.sampled_from(ROWS),
    terms=st.sampled_from(TERMS),
    unit=st.sampled_from([1, 1e-12, 1e9]),
    focus=st.sampled_from(["x0", "flag", "kind = lone"]),
    seed=st.integers(0, 99),
)
@pytest.mark.slow
def test_nothing_fails(rows, width, response, structure, terms, unit, focus, seed):
    rng, index = np.random.default_rng(seed), np.arange(rows)
    frame = pd.DataFrame(rng.normal(size=(rows, width))).add_prefix("x")
    frame["kind"] = [*np.resize(["a", "b"], rows - 1), "lone"]
    frame["flag"] = 1.0 * (index % 3 == 1)
    if "copy" in terms.get("forced", ()):
        frame["copy"] = frame.x0 * 3
    predictors = list(frame)
    frame["y"] = RESPONSES[response](frame, rng.normal(size=rows)) * unit
    frame = frame.assign(x0=frame.x0 / unit, w=np.exp(rng.normal(size=rows)), g=index // 3, t=index)
    options = structure | terms | {"focus_term": focus, "smallest_effect": 0.5}
    try:
        report = check(frame, "y", predictors, **options)
    except InputError:
        reject()
    show_everything(report)


def test_units_and_row_order_change_no_test(rng):
    frame = pd.DataFrame(rng.uniform(0, 4, (120, 4)), columns=list("abcd"))
    frame["y"] = frame.a + (frame.b - 1) ** 2 + rng.normal(size=120)
    moved = frame.assign(a=frame.a + 1e9, b=frame.b * 1e-12, y=frame.y * 1e6).iloc[::-1]

    def tests(table):
        found = check(table, "y", focus_term="a").diagnostics
        slopes = [slope.t for slope in found.coefficients.slopes.values()]
        return [*slopes, found.focus.estimate.t, found.reset.share, found.omissions.found[0].share]

    assert tests(moved) == pytest.approx(tests(frame), rel=1e-5)


def test_large_samples_are_thinned_but_keep_their_outliers(rng):
    frame = pd.DataFrame({"x": rng.normal(size=20_000)})
    frame["y"] = frame.x + rng.normal(size=20_000)
    found = check(frame, "y").diagnostics
    points = charts.residuals_by_prediction(found).data[0]
    assert len(points.y) <= charts.MOST_POINTS
    assert (min(points.y), max(points.y)) == (found.residuals.min(), found.residuals.max())


def test_the_notes_import_nothing_heavy():
    script = """
import sys, numpy, pandas, core
x = numpy.linspace(-3, 3, 41)
report = core.check(pandas.DataFrame({"x": x, "y": x + x * x}), "y", focus_term="x")
before = set(sys.modules)
assert "curvature" in str(report)
assert not {"statsmodels", "scipy.stats"} & (set(sys.modules) - before)
assert "statsmodels" not in before
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)
