"""Pictures of the recommended model: how firm its terms are, and what it leaves over."""

import numpy as np
import plotly.graph_objects as go

from ...arrays import Floats, Ints
from ...diagnostics.diagnostics import Diagnostics
from ...diagnostics.focus import Focus
from ...phrases import counted
from ...sample.terms import Term
from ..wording.formats import figures, number
from .style import CHOSEN, HELD_OUT, IN_SAMPLE, NEUTRAL, TRUTH, Spec, figure, label, line

MOST_POINTS = 1200
_EXTREMES = 30  # the largest residuals, drawn however many rows there are
_MOST_BARS = 20
_LONGEST_NAME = 24
_RESIDUAL = "Residual (observed − predicted)"
_ZERO: Spec = {"zeroline": True, "zerolinecolor": NEUTRAL, "zerolinewidth": 1}


def selection_shares(found: Diagnostics) -> go.Figure:
    stability = found.stability
    inside = len(stability.recommended)
    kept = list(stability.shares.items())[: min(inside, _MOST_BARS - 5)]
    others = list(stability.shares.items())[inside:][: _MOST_BARS - len(kept)]
    names = [name for name, _ in kept + others]

    def bars(shares: list[tuple[str, float]], first: int, name: str, marker: Spec) -> Spec:
        return {
            "type": "bar",
            "orientation": "h",
            "x": [share for _, share in shares],
            "y": list(range(first, first + len(shares))),
            "hovertext": [label(term) for term, _ in shares],
            "hovertemplate": "%{hovertext}: %{x:.0%}<extra></extra>",
            "texttemplate": "%{x:.0%}",
            "textposition": "outside",
            "cliponaxis": False,
            "name": name,
            "marker": marker,
        }

    hatched = {"color": NEUTRAL, "pattern": {"shape": "/", "fillmode": "replace", "size": 5}}
    unlisted = len(stability.shares) - len(names)
    return figure(
        [
            bars(kept, 0, "In the model", {"color": HELD_OUT}),
            bars(others, len(kept), "Left out", hatched),
        ],
        title="Would other rows pick the same terms?",
        look_for=(
            f"Selection was run again {stability.resamples} times, each on four fifths of the "
            f"rows, taking {counted(stability.steps, 'term')}. A term well short of 100% owes its "
            "place partly to luck, and a fresh sample would vary more than this."
            + f" Not shown: {unlisted:,} more."
            * (unlisted > 0)
        ),
        x_title="How often chosen",
        height=130 + 26 * len(names),
        barmode="overlay",
        showlegend=True,
        xaxis={"range": [0, 1.18], "tickformat": ".0%", "tickvals": [0, 0.5, 1]},
        yaxis={
            "tickvals": list(range(len(names))),
            "ticktext": [label(_shortened(name)) for name in names],
            "range": [len(names) - 0.5, -0.5],
            "showgrid": False,
        },
    )


def residuals_by_prediction(found: Diagnostics) -> go.Figure:
    return _scatter(
        found,
        found.predictions,
        "Residuals against the prediction",
        "Healthy is a level band. A bend means a missing curve; a funnel, unequal noise.",
        f"Predicted {found.sample.response_name}",
    )


def residuals_by_column(found: Diagnostics, name: str) -> go.Figure:
    variable = found.sample.variables[name]
    chart = _scatter(
        found,
        variable.values,
        "Residuals against one predictor",
        "Healthy is a level band. A slope or a bend is something that the model has not used.",
        name,
    )
    if variable.levels:
        ticks = [label(_shortened(level)) for level in variable.levels]
        chart.update_xaxes(tickvals=list(range(len(ticks))), ticktext=ticks)
    return chart


def residuals_by_term(found: Diagnostics, term: Term) -> go.Figure:
    """Against the term's column, or against the product itself."""
    if term.function != "product":
        return residuals_by_column(found, term.sources[0])
    return _scatter(
        found,
        term.values(found.sample.variables)[0],
        "Residuals against a product",
        "A slope means that the effect of one predictor depends on the other.",
        f"{term.name} (centred)",
    )


def residuals_in_order(found: Diagnostics) -> go.Figure:
    return _scatter(
        found,
        np.arange(1.0, found.sample.rows + 1),
        "Residuals in time order",
        "Long runs on one side of zero mean that neighbouring rows share their noise.",
        "Place in the series",
    )


def normal_plot(found: Diagnostics) -> go.Figure:
    from scipy.special import ndtri

    residuals = found.residuals
    expected = np.empty(len(residuals))
    expected[residuals.argsort()] = ndtri((np.arange(len(residuals)) + 0.5) / len(residuals))
    expected *= residuals.std()
    ends = [expected.min(), expected.max()]
    return figure(
        [
            *_points(found, expected),
            line(ends, ends, "Bell curve", NEUTRAL, dash="dot", hoverinfo="skip"),
        ],
        title="Are the residuals bell-shaped?",
        look_for="Ends that peel away from the line mean occasional misses far larger than usual.",
        x_title="Expected from a bell curve",
        y_title=_RESIDUAL,
    )


def focus_interval(focus: Focus, smallest_effect: float | None) -> go.Figure | None:
    if focus.estimate is None or focus.estimate.interval is None:
        return None
    value, (low, high) = focus.estimate.value, focus.estimate.interval
    across: Spec = {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    shapes = [across | {"type": "line", "x0": 0, "x1": 0, "line": {"color": NEUTRAL}}]
    look_for = "An interval that crosses the line at 0 leaves the direction in doubt."
    reach = smallest_effect or 0.0
    if smallest_effect:
        shade = {"fillcolor": TRUTH, "opacity": 0.18, "line": {"width": 0}}
        shapes.append(across | shade | {"type": "rect", "x0": -reach, "x1": reach})
        look_for += " Effects in the shaded zone are too small to matter."
    left, right = min(low, -reach), max(high, reach)
    margin = 0.1 * (right - left)
    marker = {"color": CHOSEN, "size": 15, "symbol": "diamond"}
    estimate: Spec = {
        "mode": "markers+text",
        "text": [number(value, figures(focus.estimate))],
        "textposition": "top center",
    }
    return figure(
        [
            line([low, high], [0, 0], "95% interval", HELD_OUT, hoverinfo="x+name"),
            line([value], [0], "Estimate", CHOSEN, marker=marker, hoverinfo="x+name", **estimate),
        ],
        look_for=look_for,
        x_title=f"Effect of {focus.name}",
        height=150,
        shapes=shapes,
        showlegend=False,
        xaxis={"range": [left - margin, right + margin]},
        yaxis={"visible": False, "range": [-1, 1.4]},
    )


def _scatter(found: Diagnostics, x: Floats, title: str, look_for: str, x_title: str) -> go.Figure:
    if len(x) > MOST_POINTS:
        look_for += (
            f" Drawn: about {MOST_POINTS:,} of {len(x):,} rows, with the largest residuals; the "
            "average uses all."
        )
    return figure(
        [*_points(found, x), *_local_average(found, x)],
        title=title,
        look_for=look_for,
        x_title=x_title,
        y_title=_RESIDUAL,
        yaxis=_ZERO,
    )


def _points(found: Diagnostics, x: Floats) -> list[Spec]:
    residuals, positions = found.residuals, found.sample.positions
    flagged = np.array([row.index for row in found.influential_rows], np.int64)

    def trace(rows: Ints, name: str, marker: Spec, *, legend: bool) -> Spec:
        return line(
            x[rows],
            residuals[rows],
            name,
            IN_SAMPLE,
            mode="markers",
            marker=marker,
            showlegend=legend,
            customdata=[found.sample.file_row(position) for position in positions[rows].tolist()],
            hovertemplate="Row %{customdata}: residual %{y:.3g}<extra></extra>",
        )

    rows = np.setdiff1d(_thinned(residuals), flagged)
    dots = {"color": IN_SAMPLE, "size": 7 if len(rows) < 300 else 4, "opacity": 0.6}
    traces = [trace(rows, "Rows", dots, legend=False)]
    if len(flagged):
        diamonds = {"color": CHOSEN, "size": 11, "symbol": "diamond"}
        traces.append(trace(flagged, "Moves the answer", diamonds, legend=True))
    return traces


def _thinned(residuals: Floats) -> Ints:
    if len(residuals) <= MOST_POINTS:
        return np.arange(len(residuals))
    drawn = np.random.default_rng(0).choice(len(residuals), MOST_POINTS - _EXTREMES, replace=False)
    return np.union1d(drawn, np.abs(residuals).argpartition(-_EXTREMES)[-_EXTREMES:])


def _local_average(found: Diagnostics, x: Floats) -> list[Spec]:
    """Means in bins of about equal count; equal values share a bin."""
    count = min(20, round(len(x) ** 0.5 * 0.7))
    edges = np.unique(np.quantile(x, np.arange(1, count) / count, method="higher"))
    bins, weights = edges.searchsorted(x, side="right"), found.sample.design.root_weights**2
    totals = np.bincount(bins, weights)
    filled = totals > 0
    if filled.sum() < 2:
        return []
    across, up = (
        np.bincount(bins, weights * values)[filled] / totals[filled]
        for values in (x, found.residuals)
    )
    return [line(across, up, "Local average", HELD_OUT, showlegend=True, hoverinfo="skip")]


def _shortened(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"
