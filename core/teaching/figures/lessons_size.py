"""The pictures for lessons 5 and 6: how many rows it takes, and what rows are worth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ...ess.result import size_text
from ...report.figures import style
from ...report.figures.style import HELD_OUT, IN_SAMPLE, NEUTRAL, SUBSAMPLE, TRUTH, Spec
from ..repeated_means import ROWS, MeanAndMedian, RepeatedMeans
from ..sweeps import BASE, Sweep
from .lab import dots, level
from .lessons_fitting import holding, lesson_figure

_BINS = 40


def terms_kept(sweep: Sweep, value: Any) -> go.Figure:
    x, here = np.arange(len(sweep.values)), sweep.values.index(value)
    hover = "%{y:.1f}"
    return lesson_figure(
        [
            style.line(
                x, sweep.k1, "Kept, K1", HELD_OUT, mode="lines+markers", hovertemplate=hover
            ),
            style.line(x, sweep.real, "Real ones", TRUTH, dash="dot", hovertemplate=hover),
            style.point(here, sweep.k1[here], "Here"),
        ],
        title="Terms kept",
        look_for=f"{BASE.true_terms} terms are real. The gap between the lines is garbage.",
        y_title="Terms, on average",
        yaxis={"range": holding(0, 8, sweep.k1)},
        **_along(sweep),
    )


def shortfall(sweep: Sweep, value: Any, tolerance: float) -> go.Figure:
    x, here = np.arange(len(sweep.values)), sweep.values.index(value)
    curve = style.line(x, sweep.shortfall, "Shortfall", HELD_OUT, mode="lines+markers")
    return lesson_figure(
        [
            level(tolerance, (-1, len(x)), f"Enough: under {tolerance:.0%}", TRUTH, "dot"),
            curve | {"hovertemplate": "%{y:.0%}"},
            style.point(here, sweep.shortfall[here], "Here"),
        ],
        title="Shortfall",
        look_for="How much worse the model is than one from unlimited rows, on average.",
        y_title="Shortfall",
        yaxis={
            "type": "log",
            "range": holding(-1.85, 0.3, np.log10(sweep.shortfall)),
            "tickvals": [0.02, 0.05, 0.1, 0.2, 0.5, 1],
            "tickformat": ".0%",
        },
        **_along(sweep),
    )


def one_sample(found: RepeatedMeans, *, weighted: bool) -> go.Figure:
    rows = np.arange(1, ROWS + 1)
    sizes = np.maximum((11 if weighted else 6) * np.sqrt(found.weights), 2)
    marker = {"color": HELD_OUT, "size": sizes.tolist(), "opacity": 0.8, "line": {"width": 0}}
    trace = dots(rows, found.example, "Row", marker, hovertemplate="Row %{x}: %{y:.2f}")
    if not weighted:
        trace |= {"mode": "lines+markers", "line": {"color": HELD_OUT, "width": 1}}
    span = (-2, ROWS + 2)
    look_for = "A larger dot weighs more." if weighted else "Each row leans on the one before."
    return lesson_figure(
        [
            level(0, span, "True mean", TRUTH, "dot"),
            level(found.means[0], span, "This sample's mean", IN_SAMPLE),
            trace | {"showlegend": False},
        ],
        title=f"One sample of {ROWS} rows",
        look_for="The rows are equal and independent."
        if np.isclose(found.formula, ROWS)
        else look_for,
        x_title="Row",
        y_title="Value",
        xaxis={"range": span},
        yaxis={"range": holding(-3.6, 3.6, found.example)},
    )


def spread_of_means(found: RepeatedMeans) -> go.Figure:
    """Every outline is drawn to the same height, so that only the widths are compared."""
    spread = found.formula**-0.5
    density, edges = np.histogram(found.means, _BINS, (-4 * spread, 4 * spread), density=True)
    bars = {
        "type": "bar",
        "name": "Means",
        "x": ((edges[1:] + edges[:-1]) / 2).tolist(),
        "y": (density * spread * np.sqrt(2 * np.pi)).tolist(),
        "marker": {"color": style.translucent(IN_SAMPLE, 0.55), "line": {"width": 0}},
        "hoverinfo": "skip",
    }
    bells = [_bell(ROWS, NEUTRAL, "dash"), _bell(found.formula, TRUTH, "dot")]
    return lesson_figure(
        [bars, *{bell["name"]: bell for bell in bells}.values()],
        title=f"The means of {len(found.means):,} samples",
        look_for="A bell shows how the mean of so many independent rows would vary.",
        x_title="Sample mean",
        y_title="How often",
        xaxis={"range": [-2.2, 2.2]},
        yaxis={"range": [0, 1.15], "showticklabels": False},
        bargap=0,
    )


def mean_against_median(sizes: Sequence[MeanAndMedian], here: MeanAndMedian) -> go.Figure:
    x = [each.correlation for each in sizes]
    traces = []
    for name, colour, dash in (("mean", IN_SAMPLE, "solid"), ("median", SUBSAMPLE, "dash")):
        y, hover = [getattr(each, name) for each in sizes], "%{y:.1f} rows"
        traces.append(style.line(x, y, f"For the {name}", colour, dash=dash, hovertemplate=hover))
        traces.append(style.point(here.correlation, getattr(here, name), name, colour, "circle"))
    return lesson_figure(
        traces,
        title=f"What {ROWS} rows are worth",
        look_for="The same rows, but two estimates, and so two effective sizes.",
        x_title="Correlation with the previous row",
        y_title="Independent rows",
        xaxis={"range": [-0.03, 1.03]},
        yaxis={"range": holding(0, 110, [(each.mean, each.median) for each in sizes])},
    )


def _along(sweep: Sweep) -> Spec:
    """An axis with the slider's own stops, evenly spaced."""
    stops = len(sweep.values)
    ticks = {"tickvals": list(range(stops)), "ticktext": [f"{v:g}" for v in sweep.values]}
    axis = ticks | {"range": [-0.3, stops - 0.7], "tickangle": 0}
    return {"x_title": sweep.setting.capitalize(), "xaxis": axis}


def _bell(rows: float, colour: str, dash: str) -> Spec:
    z, size = np.linspace(-4, 4, 61), size_text(rows)
    name = f"{size} row{'s' * (size != '1')}"
    return style.line(z / rows**0.5, np.exp(-(z**2) / 2), name, colour, dash=dash, hoverinfo="skip")
