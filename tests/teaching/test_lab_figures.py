"""The Lab's two figures, which skip plotly's validation."""

import json
from functools import partial

import plotly.graph_objects as go
import pytest
from numpy.testing import assert_array_equal

from core import Simulation
from core.teaching.figures import lab
from core.teaching.marking import mark


@pytest.mark.parametrize(
    "recipe",
    [{}, {"true_terms": 0, "rows": 12}, {"prevalence": 0.3, "rows": 100}, {"curvature": 0.5}],
    ids=str,
)
def test_plotly_accepts_them(recipe):
    marked, error = mark(Simulation(**recipe)), lab.error_against_truth
    for draw in (error, partial(error, logarithmic=True), lab.coefficients_against_truth):
        assert go.Figure(json.loads(draw(marked).to_json())).data


def test_k1_and_each_terms_kind_are_marked():
    marked = mark(Simulation(noise=0.4))
    curve, chart = marked.curves.cross_validation, lab.error_against_truth(marked)
    traces = {trace.name: trace for trace in chart.data}
    assert_array_equal([traces["K1"].x, traces["K1"].y], [[curve.k1], [curve.s1]])
    assert_array_equal(traces["True error"].y, marked.true_error)
    real = [term.name in ("x1", "x2", "x3") for term in marked.curves.order]
    symbols = [traces["Real" if each else "Garbage"].marker.symbol for each in real]
    assert list(traces["True error"].marker.symbol[1:]) == symbols
    fitted = lab.coefficients_against_truth(marked).data[1]
    assert list(fitted.marker.symbol) == symbols[: curve.k1] and len(set(fitted.marker.symbol)) == 2
