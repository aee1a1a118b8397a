"""The paper's Figures 5 to 8, and Algorithm 3's D2(k)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ...arrays import Floats
from ...sample.sample import Sample
from ...sample.terms import Term
from ...validation.curves import Curve, Curves, HeldOutCurve
from ...validation.rules import Shape
from ..wording.formats import number, r_squared
from . import style
from .style import HELD_OUT, IN_SAMPLE, NEUTRAL, SPLIT, SUBSAMPLE, Spec

Range = tuple[float, float]

_LEFT_OUT = {"independent": "row", "grouped": "group", "serial": "block of time"}
_HEADROOM = 2.5  # a zoomed axis ends at this many times the lowest error…
_WORTH_SHOWING = 4.0  # …or reaches up to D(0), if that is no more than this many times
_FEW_POINTS = 5  # a curve this short cannot spare a point…
_FAR_ABOVE = 10.0  # …unless it is this many times the lowest error
_MOST_DOTS = 40
_SKETCHES: dict[Shape, str] = {
    "a": "M10 6C20 36 28 42 38 42S62 30 86 14",
    "b": "M10 6C18 34 26 42 42 42H86",
    "c": "M10 6C28 28 54 39 86 44",
}


def held_out_error(
    sample: Sample,
    curves: Curves,
    *,
    zoom: bool = True,
    as_in_paper: bool = False,
    kept: bool = True,
    title: str = "Figure 5. Error on held-out rows",
) -> go.Figure:
    """Figure 5 by Algorithm 2, over the in-sample error. The paper's K1 is the bare minimum.

    `kept` is False where the verdict puts the dip down to chance.
    """
    curve = curves.cross_validation
    where = "is lowest" if as_in_paper else "stops falling"
    reading = f"Look for K1, where the solid line {where}: more terms do not help."
    if not kept:
        reading = "The dip at K1 could be chance, so its terms are not kept."
    fitted = in_sample_line(curves, curves.in_sample.d)
    return _error_figure(
        [*held_out_traces(curve, curves.order, HELD_OUT), fitted],
        curve.d,
        curve.lowest if as_in_paper else curve.k1,
        error_range(curve, zoom=zoom, below=curves.in_sample.d),
        title=title,
        look_for=f"Each {_left_out(sample, curves)} is predicted by a model chosen without "
        f"it. {reading} S1 is the error there, and the band is one standard error.",
        y_title=f"{error_name(curves)}, D̄(k)",
    )


def _left_out(sample: Sample, curves: Curves) -> str:
    if curves.parts < sample.units.count:
        return f"of {curves.parts} folds"
    return _LEFT_OUT[sample.units.structure]


def error_name(curves: Curves) -> str:
    return "Mean squared error" if curves.path.refitted is None else "Brier score"


def in_sample_error(curves: Curves) -> go.Figure:
    """Figure 6."""
    d = curves.in_sample.d
    return by_terms(
        [in_sample_line(curves, d)],
        d,
        (0, 1.06 * d[0]),
        title="Figure 6. Error on the fitted rows",
        look_for="There is no K1 here. On the rows that were fitted every term lowers the error, "
        "even a useless one, so this curve has no minimum and cannot say where to stop.",
        y_title=f"{error_name(curves)}, D(k)",
    )


def held_out_correlation(curves: Curves, curve: HeldOutCurve | None = None) -> go.Figure:
    """Figure 7, by Algorithm 2 unless `curves.split` is passed."""
    curve = curve or curves.cross_validation
    split = curve is curves.split
    order, colour = (curves.split_order, SPLIT) if split else (curves.order, HELD_OUT)
    k, k1 = np.arange(len(curve.d)), curve.k1
    low, high = (
        Curve(np.maximum(curve.d + side * curve.standard_error, 0), curve.baseline).r
        for side in (1, -1)
    )
    text = f"K1 = {k1}, R = {curve.r[k1]:.2f}"
    return by_terms(
        [
            style.band(k, low, high, colour),
            _curve_line(curve.r, "Held-out rows", colour, _hover(order, curve)),
        ],
        curve.r,
        (0, 1.03),
        mark=(k1, text),
        title=f"{'Algorithm 1' if split else 'Figure 7'}. Correlation on held-out rows",
        look_for="R is 1 for perfect predictions, and 0 for ones no better than the mean. It "
        "stops rising where the held-out error stops falling, at K1.",
        y_title="Multiple correlation, R(k)",
    )


def in_sample_correlation(curves: Curves) -> go.Figure:
    """Figure 8."""
    r = curves.in_sample.r
    return by_terms(
        [in_sample_line(curves, r)],
        r,
        (0, 1.03),
        title="Figure 8. Correlation on the fitted rows",
        look_for="There is no K1 here either. This R, which a standard program prints, rises with "
        "every term, so it has no maximum and always favours the largest model.",
        y_title="Multiple correlation, R(k)",
    )


def algorithms(sample: Sample, curves: Curves, *, zoom: bool = True) -> dict[str, go.Figure]:
    """The curves that Algorithms 1 to 3 read K1 from, on one scale. Algorithm 1's may be absent."""
    split, loo, third = curves.split, curves.cross_validation, curves.subsample
    ranges = [
        error_range(curve, zoom=zoom, below=third.in_sample[: third.k1 + 1])
        for curve in (split, loo)
        if curve
    ]
    shared = min(low for low, _ in ranges), max(high for _, high in ranges)
    common: Spec = {"y_title": error_name(curves), "showlegend": False}
    figures = {}
    if split:
        figures["algorithm_1"] = _error_figure(
            held_out_traces(split, curves.split_order, SPLIT),
            split.d,
            split.k1,
            shared,
            title="1. Split the rows",
            look_for=f"Fit on one part and test on the other {split.rows:,} rows. Simple, but "
            "the answer depends on which rows those happen to be.",
            **common,
        )
    figures["algorithm_2"] = _error_figure(
        held_out_traces(loo, curves.order, HELD_OUT),
        loo.d,
        loo.k1,
        shared,
        title=f"2. Leave one {'fold ' * (curves.parts < sample.units.count)}out",
        look_for=f"Test on each {_left_out(sample, curves)} in turn, choosing the terms "
        "afresh every time. This K1 is the one recommended, unless its dip could be chance.",
        **common,
    )
    hover = _hover(curves.order, Curve(third.criterion, curves.in_sample.baseline))
    figures["algorithm_3"] = by_terms(
        [
            in_sample_line(curves, third.in_sample),
            _curve_line(third.criterion, "D + 8·D2", SUBSAMPLE, hover),
            off_scale(third.criterion, shared),
        ],
        third.in_sample,
        shared,
        mark=(third.k1, f"K1 = {third.k1}, S1 = {number(third.s1)}"),
        title="3. Sub-sample",
        look_for="K1 is read from the solid line: the error on the fitted rows (dashed) plus 8 "
        "times D2. This S1 is in-sample, so too low.",
        **common,
    )
    return figures


def instability(curves: Curves, *, as_in_paper: bool = False) -> go.Figure:
    """D2(k), averaged over the sub-samples; or from one, with K1 at its lowest point."""
    third = curves.subsample
    if as_in_paper:
        d2, k1, s1 = third.paper_d2, third.paper_k1, third.paper_s1
        reading = "The paper takes one such sub-sample, and reads K1 from this curve's low point."
    else:
        d2, k1, s1 = third.d2, third.k1, third.s1
        reading = (
            "It is high where the choice of terms is down to luck. It measures instability and not "
            "error, so K1 is not its low point: K1 comes from D + 8·D2."
        )
    hover = [
        f"{step}<br>D2 = {number(v)}" for step, v in zip(_steps(curves.order, d2), d2, strict=True)
    ]
    return by_terms(
        [_curve_line(d2, "D2", SUBSAMPLE, hover)],
        d2,
        (0, 1.1 * float(d2.max()) or 1.0),
        mark=(k1, f"K1 = {k1}, S1 = {number(s1)} (in-sample)"),
        title="Algorithm 3. How far predictions move",
        look_for=f"D2 compares the fit on all rows with the fit on a random 80% of them. {reading}",
        y_title="Mean squared difference, D2(k)",
        showlegend=False,
    )


def shape_sketch(shape: Shape, *, active: bool = True) -> str:
    """One of Figure 5's three shapes, as a small SVG picture."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 92 56" fill="none">'
        f'<path d="M2 2V54H90" stroke="{NEUTRAL}"/><path d="{_SKETCHES[shape]}" '
        f'stroke="{HELD_OUT if active else NEUTRAL}" stroke-width="{3.5 if active else 1.5}" '
        'stroke-linecap="round"/></svg>'
    )


def error_range(curve: HeldOutCurve, *, zoom: bool, below: Floats) -> Range:
    """An axis on which the minimum shows, however high the curve starts or ends.

    It reaches down to the curve `below`, as far as that leaves room to see the minimum.
    """
    d, upper = curve.d, curve.d + curve.standard_error
    top, bottom = float(upper.max()), float(min((d - curve.standard_error).min(), below.min()))
    if zoom and curve.s1 > 1e-9 * d[0]:  # an exact fit has no valley to look into
        start = d[0] if d[0] <= _WORTH_SHOWING * curve.s1 else 0
        if len(d) <= _FEW_POINTS:
            start = d[d <= _FAR_ABOVE * curve.s1].max()
        top = min(top, max(_HEADROOM * curve.s1, 1.1 * start))
        bottom = max(bottom, float(min(d.min() - curve.standard_error.min(), 0.3 * d.min())))
    margin = 0.06 * (top - bottom)
    return float(max(bottom - margin, -margin)), float(top + margin)


def _error_figure(traces: list[Spec], d: Floats, k1: int, y: Range, **layout: Any) -> go.Figure:
    return by_terms([*traces, off_scale(d, y)], d, y, mark=k1_mark(d, k1), **layout)


def k1_mark(d: Floats, k1: int) -> tuple[int, str]:
    return k1, f"K1 = {k1}, S1 = {number(d[k1])}"


def by_terms(
    traces: list[Spec],
    values: Floats,
    y: Range,
    mark: tuple[int, str] | None = None,
    last: int = 0,
    **layout: Any,
) -> go.Figure:
    """A chart against k. `mark` is a k to highlight on `values`, and its label."""
    last = max(last, len(values) - 1, 1)
    if mark:
        k, text = mark
        traces = [*traces, style.point(k, values[k], "K1")]
        rule, flag = style.flag(k, text, k / last)
        layout |= {"shapes": [rule], "annotations": [flag]}
    usual: Spec = style.ROOM_FOR_FLAG | {"hoverdistance": 60, "height": 400}
    return style.figure(
        traces,
        x_title="Terms in the model, k",
        xaxis={"range": [-0.03 * last, 1.03 * last], "dtick": 1 if last <= 8 else None},
        yaxis={"range": list(y), **style.PLAIN_NUMBERS, **layout.pop("yaxis", {})},
        **usual | layout,
    )


def held_out_traces(curve: HeldOutCurve, order: Sequence[Term], colour: str) -> list[Spec]:
    d, spread = curve.d, curve.standard_error
    return [
        style.band(np.arange(len(d)), np.maximum(d - spread, 0), d + spread, colour),
        _curve_line(d, "Held-out rows", colour, _hover(order, curve)),
    ]


def in_sample_line(curves: Curves, values: Floats) -> Spec:
    hover = _hover(curves.order, curves.in_sample)
    return _curve_line(values, "Fitted rows", IN_SAMPLE, hover, dash="dash") | {"mode": "lines"}


def _curve_line(
    values: Floats, name: str, colour: str, hover: list[str], dash: str = "solid"
) -> Spec:
    mode = "lines+markers" if len(values) <= _MOST_DOTS else "lines"
    k = np.arange(len(values))
    return style.line(
        k, values, name, colour, dash=dash, mode=mode, hovertext=hover, hoverinfo="text"
    )


def off_scale(d: Floats, y: Range) -> Spec:
    """Arrowheads along the top for the points above it, so that a zoomed chart hides nothing."""
    above = np.flatnonzero(d > y[1])
    return style.line(
        above,
        np.full(len(above), y[1]),
        "Above the chart",
        NEUTRAL,
        mode="markers",
        marker={"color": NEUTRAL, "symbol": "triangle-up", "size": 9},
        cliponaxis=False,
        hovertext=[f"<b>k = {k}</b><br>D = {number(d[k])}" for k in above],
        hoverinfo="text",
    )


def _steps(order: Sequence[Term], values: Floats) -> list[str]:
    """What happens at each k. A part of the rows can run out of terms before the whole does."""
    entering = ["no chosen terms", *(f"adds {style.label(term.name)}" for term in order)]
    entering += ["no further term"] * len(values)
    return [f"<b>k = {k}</b>: {entering[k]}" for k in range(len(values))]


def _hover(order: Sequence[Term], curve: Curve) -> list[str]:
    rows = zip(_steps(order, curve.d), curve.d, curve.r2, curve.r, strict=True)
    return [
        f"{step}<br>D = {number(d)}<br>R² = {r_squared(r2)}, R = {r:.2f}" for step, d, r2, r in rows
    ]
