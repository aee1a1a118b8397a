"""The pictures for lessons 1 to 4: fitting, testing and being fooled."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...report.figures import style
from ...report.figures.style import HELD_OUT, IN_SAMPLE, NEUTRAL, SUBSAMPLE, TRUTH, Spec
from ..dozen_points import STEPS, Algorithm, DozenPoints
from ..marking import Marked
from ..three_points import SPAN, ThreePoints, X
from .lab import ERROR_RANGE, dots, level

HEIGHT = 265

_FITTED_POINT = {"color": IN_SAMPLE, "size": 11}
_NEW_POINT = {"color": HELD_OUT, "size": 10, "symbol": "square"}
_SIGNIFICANT = 0.05
_TESTS_SHOWN = 10
_FAR = 3  # times


def lesson_figure(traces: list[Spec], **layout: Any) -> go.Figure:
    """Low enough for a projector, with the legend underneath."""
    frame: Spec = style.ROOM_FOR_FLAG | {"height": HEIGHT, "margin": {"t": 12}}
    return style.figure(traces, **frame | layout)


def fit_through_three(points: ThreePoints, model: str) -> go.Figure:
    x, arrived = np.linspace(*SPAN, 41), len(points.new_x) > 0
    return lesson_figure(
        [
            _sticks(points.new_x, points.new_y, points.predict(model, points.new_x), HELD_OUT),
            style.line(x, points.truth(x), "Truth", TRUTH, dash="dot", hoverinfo="skip")
            | {"visible": arrived, "showlegend": arrived},
            style.line(x, points.predict(model, x), "Fit", IN_SAMPLE, hoverinfo="skip"),
            dots(X, points.y, "Your points", _FITTED_POINT | {"size": 14}),
            dots(points.new_x, points.new_y, "New", _NEW_POINT | {"size": 7}, showlegend=arrived),
        ],
        title=f"A {model}",
        x_title="x",
        y_title="y",
        xaxis={"range": [-0.3, 10.3]},
        yaxis={"range": holding(-2, 16, [*points.y, *points.new_y])},
    )


def growing_curves(marked: Marked, k: int, *, held_out: bool, measure: str) -> go.Figure:
    """The curves as far as k terms. `measure` is "d" for the error, or "r" for the correlation."""
    curves, terms = marked.curves, np.arange(k + 1)
    shown = [(curves.in_sample, "Fitted rows", IN_SAMPLE, "dash")]
    shown += [(curves.cross_validation, "Held-out rows", HELD_OUT, "solid")] * held_out
    traces = []
    for curve, name, colour, dash in shown:
        values = getattr(curve, measure)[: k + 1]
        hover = "k = %{x}: %{y:.2f}"
        traces.append(style.line(terms, values, name, colour, dash=dash, hovertemplate=hover))
        traces.append(style.point(k, values[k], name, colour, "circle"))
    layout: Spec = {"margin": style.ROOM_FOR_FLAG["margin"]}
    if held_out and k > curves.k1:
        rule, flag = style.flag(curves.k1, f"K1 = {curves.k1}", curves.k1 / curves.max_terms)
        layout |= {"shapes": [rule], "annotations": [flag]}
    error = measure == "d"
    errors = [curve.d[: k + 1] for curve, *_ in shown]
    return lesson_figure(
        traces,
        title="Error" if error else "Correlation",
        look_for="Lower is better. (The paper's Figures 5 and 6.)"
        if error
        else "R is 1 for perfect predictions, 0 for useless ones. (Figures 7 and 8.)",
        x_title="Terms in the model, k",
        y_title="Mean squared error, D(k)" if error else "Multiple correlation, R(k)",
        xaxis={"range": [-0.7, curves.max_terms + 0.7]},
        yaxis={"range": holding(0, ERROR_RANGE[1], errors) if error else [-0.03, 1.03]},
        **layout,
    )


def one_step(points: DozenPoints, algorithm: Algorithm, step: int) -> go.Figure:
    """The refit with this number, counted from 1."""
    found, x, y = points.steps[algorithm][step - 1], points.x, points.y
    out, ends = found.left_out, np.array([-4.0, 4.0])
    traces = [style.line(ends, _on(found.line, ends), "Refit", IN_SAMPLE, hoverinfo="skip")]
    if algorithm == "subsample":
        whole = style.line(ends, _on(points.line, ends), "Fit to all", NEUTRAL, dash="dash")
        traces += [whole, _sticks(x, _on(found.line, x), _on(points.line, x), SUBSAMPLE)]
        left_out = dots(x[out], y[out], "Dropped", _FITTED_POINT | {"symbol": "circle-open"})
        look_for = "No point is tested: D2 is the squared gap between the two lines."
    else:
        traces.append(_sticks(x[out], y[out], _on(found.line, x[out]), HELD_OUT))
        left_out = dots(x[out], y[out], "Held out", _NEW_POINT)
        look_for = "The line is fitted without the held-out points, then tested on them."
    return lesson_figure(
        [*traces, dots(x[~out], y[~out], "Fitted", _FITTED_POINT), left_out],
        title="This step",
        look_for=look_for,
        x_title="x",
        y_title="y",
        xaxis={"range": [x.min() - 0.3, x.max() + 0.3]},
        yaxis={"range": [y.min() - 0.5, y.max() + 0.5]},
    )


def scores_so_far(points: DozenPoints, algorithm: Algorithm, step: int) -> go.Figure:
    scores, span = points.scores(algorithm)[:step], (0.4, STEPS + 0.6)
    moved = algorithm == "subsample"
    colour = SUBSAMPLE if moved else HELD_OUT
    fills = [style.translucent(colour, 0.4)] * (step - 1) + [colour]
    traces = [
        _bars(np.arange(1, step + 1), scores, fills, "Step %{x}: %{y:.3g}"),
        level(points.true_error, span, "True error", TRUTH, "dot"),
    ]
    if algorithm != "split":
        traces.append(level(scores.mean(), span, "Average so far", colour))
    top = max(points.true_error, points.scores(algorithm).max())
    far_below = scores.max() < points.true_error / _FAR
    looks = {
        "split": "Each bar is a whole answer: the one you would get from that split alone.",
        "leave_one_out": "Each bar is one point's squared miss. The answer is their average.",
        "subsample": "Each bar is one D2. See how far below the true error they all lie."
        if far_below
        else "Each bar is one D2. They usually lie far below the true error; by luck, not here.",
    }
    return lesson_figure(
        traces,
        title="The scores so far",
        look_for=looks[algorithm],
        x_title="Step",
        y_title="D2" if moved else "Squared error",
        xaxis={"range": span, "dtick": 1, "tickangle": 0},
        yaxis={"range": [0, 1.05 * top]},
    )


def p_values(marked: Marked) -> go.Figure:
    """The F test of each of the first terms to enter."""
    shown = max(_TESTS_SHOWN, marked.curves.f_test_terms + 1)
    p = marked.curves.path.p_to_enter[:shown]
    steps, span = np.arange(1, len(p) + 1), (0.4, shown + 0.6)
    kept = steps <= marked.curves.f_test_terms
    hover = "p = %{y:.2g}"
    return lesson_figure(
        [
            level(_SIGNIFICANT, span, "p = 0.05", NEUTRAL, "dash"),
            dots(steps[kept], p[kept], "“Significant”", _FITTED_POINT | {"size": 15}),
            dots(steps[~kept], p[~kept], "Not kept", {"color": NEUTRAL, "size": 8}),
        ],
        title="The F test",
        look_for="A term is kept while its p value is under the line. Every candidate is garbage.",
        x_title="Terms, in order of entry",
        y_title="p value",
        xaxis={"range": span, "dtick": 1},
        yaxis={
            "type": "log",
            "range": holding(-3.7, 0.15, np.log10(p)),
            "tickvals": [0.001, 0.01, 0.05, 0.2, 1],
        },
    ).update_traces(hovertemplate=hover)


def shortcut_against_truth(marked: Marked, fixed_order: Floats) -> go.Figure:
    """Cross-validation with and without choosing the terms again."""
    k, hover = np.arange(len(fixed_order)), "k = %{x}: %{y:.2f}"
    honest, kept = marked.curves.cross_validation.d, int(fixed_order.argmin())
    marks = [
        style.point(kept, errors[kept], "Kept", colour, "circle")
        for errors, colour in ((fixed_order, IN_SAMPLE), (marked.true_error, TRUTH))
    ]
    if not kept:
        look_for = (
            "The dots mark the model kept with terms chosen once. It is not misled this time."
        )
    elif marked.true_error[kept] > marked.true_error[0]:
        look_for = "With terms chosen once, on all rows, the error falls while the truth rises."
    else:
        look_for = "With terms chosen once it keeps garbage, which by luck does no harm this time."
    return lesson_figure(
        [
            style.line(k, fixed_order, "Chosen once", IN_SAMPLE, dash="dash", hovertemplate=hover),
            style.line(k, honest, "Chosen again", HELD_OUT, hovertemplate=hover),
            style.line(k, marked.true_error, "Truth", TRUTH, dash="dot", hovertemplate=hover),
            *marks,
        ],
        title="Cross-validation, two ways",
        look_for=look_for,
        x_title="Terms in the model, k",
        y_title="Mean squared error",
        xaxis={"range": holding(-0.5, 15.5, [kept, marked.curves.k1])},
        yaxis={"range": holding(0, 2.6, [fixed_order[kept], marked.true_error[kept]])},
    )


def holding(low: float, high: float, values: ArrayLike) -> list[float]:
    """An axis's usual range, stretched only where one of these values would be off the chart."""
    least, most = float(np.min(values)), float(np.max(values))
    room = 0.05 * (max(high, most) - min(low, least))
    return [low if least >= low else least - room, high if most <= high else most + room]


def _on(line: Floats, x: Floats) -> Floats:
    return line[:1] + line[1:] * x


def _sticks(x: Floats, start: Floats, end: Floats, colour: str) -> Spec:
    y = np.column_stack([start, end, np.full(len(x), np.nan)]).ravel()
    thin = {"color": style.translucent(colour, 0.7), "width": 2}
    return style.line(x.repeat(3), y, "Miss", colour, line=thin, showlegend=False, hoverinfo="skip")


def _bars(x: Any, y: Floats, fills: list[str], hover: str) -> Spec:
    bars = {"type": "bar", "x": x.tolist(), "y": y.tolist(), "marker": {"color": fills}}
    return bars | {"width": 0.8, "showlegend": False, "hovertemplate": f"{hover}<extra></extra>"}
