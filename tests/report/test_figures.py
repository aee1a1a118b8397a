"""The figures draw the curves' own numbers, and keep the point that matters in view."""

import numpy as np
import pytest

from core import Simulation, check, simulate
from core.report.figures import curves as charts
from core.report.figures import style
from core.report.figures.learning import learning_curve
from core.report.wording.formats import number
from core.validation.curves import HeldOutCurve


@pytest.fixture(scope="module")
def report():
    frame = simulate(Simulation(rows=60, candidates=12)).frame
    return check(frame.rename(columns={"x1": "<b>%{x}</b>"}), "y")


def trace(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def test_figures_5_to_8_plot_the_curves(report):
    sample, curves = report.sample, report.curves
    held_out, fitted = curves.cross_validation, curves.in_sample
    for figure, name, values in [
        (charts.held_out_error(sample, curves), "Held-out rows", held_out.d),
        (charts.in_sample_error(curves), "Fitted rows", fitted.d),
        (charts.held_out_correlation(curves), "Held-out rows", held_out.r),
        (charts.held_out_correlation(curves, curves.split), "Held-out rows", curves.split.r),
        (charts.in_sample_correlation(curves), "Fitted rows", fitted.r),
        (charts.instability(curves), "D2", curves.subsample.d2),
        (charts.instability(curves, as_in_paper=True), "D2", curves.subsample.each[0]),
    ]:
        np.testing.assert_array_equal(trace(figure, name).y, values)
        assert trace(figure, name).x == tuple(range(13))
        assert all(style.heading(figure))


def test_each_algorithm_marks_its_own_k1_and_s1_on_one_scale(report):
    curves = report.curves
    figures = charts.algorithms(report.sample, curves).values()
    results = (curves.split, curves.cross_validation, curves.subsample)
    assert len({figure.layout.yaxis.range for figure in figures}) == 1
    for figure, curve in zip(figures, results, strict=True):
        low, high = figure.layout.yaxis.range
        assert (trace(figure, "K1").x, trace(figure, "K1").y) == ((curve.k1,), (curve.s1,))
        assert figure.layout.annotations[0].text == f"K1 = {curve.k1}, S1 = {number(curve.s1)}"
        assert low < curve.s1 < high


def test_the_band_is_one_standard_error(report):
    curve = report.curves.cross_validation
    upper, lower = np.split(
        np.array(charts.held_out_error(report.sample, report.curves).data[0].y), 2
    )
    np.testing.assert_allclose(upper, curve.d + curve.standard_error)
    np.testing.assert_allclose(lower[::-1], curve.d - curve.standard_error)


def test_hover_names_the_entering_term_as_text(report):
    line = trace(charts.held_out_error(report.sample, report.curves), "Held-out rows")
    k = 1 + [term.name for term in report.curves.order].index("<b>%{x}</b>")
    assert "adds &lt;b&gt;%{x}&lt;/b&gt;" in line.hovertext[k]
    assert line.hovertemplate is None


@pytest.mark.parametrize(
    "d", [[50, 20, 4, 1, 1.1, 1.2], [2, 1.5, 1.2, 1, 1.2, 1e6], [500, 9, 2, 1, 1.2, 1e4]]
)
def test_the_minimum_shows_under_a_high_start_or_an_exploding_tail(d):
    d = np.array(d, float)
    curve = HeldOutCurve(d, d[0], 0.1 * d, k1=3, rows=50)
    low, high = charts.error_range(curve, zoom=True, below=np.zeros(6))
    assert low < 1 < 1.2 < high
    assert 0.2 / (high - low) > 0.07  # a fifth more error is some 20 pixels
    assert charts.error_range(curve, zoom=False, below=d)[1] > d.max()


def test_points_above_a_zoomed_chart_are_marked():
    report = check(simulate(Simulation(rows=200, noise=0.1)).frame, "y")
    figure = charts.held_out_error(report.sample, report.curves)
    assert trace(figure, "Above the chart").x == (0, 1, 2)


def test_the_learning_curve_shows_where_you_are_and_where_enough_is(report):
    figure = learning_curve(report, more_rows=40)
    learning, needed = report.assessment.learning, report.assessment.rows_needed
    expected = trace(figure, "Expected")
    np.testing.assert_allclose(np.square(expected.y), learning.error_at(expected.x))
    assert trace(figure, "You are here").x == (60,)
    assert trace(figure, "With 40 more").y[0] ** 2 == pytest.approx(learning.error_at(100))
    assert set(figure.data[0].x) == {needed.low, needed.high}
    low, high = figure.layout.yaxis.range
    assert low < learning.floor**0.5 < report.assessment.goal**0.5 < high
    assert low < trace(figure, "You are here").y[0] < high


def test_without_signal_there_is_no_learning_curve():
    assert learning_curve(check(simulate(Simulation(true_terms=0)).frame, "y")) is None


@pytest.mark.parametrize("name", ["HELD_OUT", "IN_SAMPLE", "SPLIT", "SUBSAMPLE", "CHOSEN", "TRUTH"])
def test_colours_stand_out_from_white_and_from_black(name):
    """WCAG asks a contrast of 3 for graphics."""
    channels = np.array(list(bytes.fromhex(getattr(style, name)[1:]))) / 255
    luminance = ((channels + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    assert 1.05 / (luminance + 0.05) >= 3
    assert (luminance + 0.05) / 0.06 >= 3
