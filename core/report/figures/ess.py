"""Pictures of an effective sample size: where the worth of the rows went."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import plotly.graph_objects as go

from ...arrays import Floats, Ints
from ...ess.chains import ESS_PER_CHAIN
from ...ess.evidence import (
    ChainEvidence,
    ClusterEvidence,
    MatrixEvidence,
    SeriesEvidence,
    WeightEvidence,
)
from ...ess.result import EffectiveSize, size_text
from . import style
from .style import CHOSEN, HELD_OUT, IN_SAMPLE, NEUTRAL, SPLIT, SUBSAMPLE, TRUTH

_MOST_POINTS = 2_000  # per trace
_MOST_GROUPS = 60
_MOST_PARAMETERS = 15
_MOST_CHAINS = 8
_MOST_CELLS = 150  # per side of a heat map
_CHAIN_COLOURS = (HELD_OUT, IN_SAMPLE, SUBSAMPLE, SPLIT)


def ess_figures(result: EffectiveSize) -> dict[str, go.Figure]:
    """Every picture that applies to this result, by a short name."""
    name = result.column or "Value"
    match result.evidence:
        case WeightEvidence(weights):
            return {"weights": weight_figure(weights)}
        case SeriesEvidence() as series:
            return {"trace": trace_figure(series, name), "autocorrelations": lag_figure(series)}
        case ClusterEvidence() as clusters:
            return {"groups": group_figure(clusters, name)}
        case ChainEvidence() as chains:
            return {"chains": chain_figure(chains, name), "parameters": parameter_figure(chains)}
        case MatrixEvidence(correlations):
            return {"matrix": matrix_figure(correlations)}
    return {}


def weight_figure(weights: Floats) -> go.Figure:
    n = len(weights)
    held = np.append(0, np.cumsum(np.sort(weights / weights.max())[::-1]))
    held /= held[-1]
    half = int(np.searchsorted(held, 0.5 - 1e-12))
    shown = np.union1d(np.arange(min(n, 200)), _spread(n + 1, 400))
    hover = "The heaviest %{x:,} rows hold %{y:.0%} of the weight<extra></extra>"
    text = f"{half:,} of {n:,} rows<br>hold {held[half]:.0%}"
    return style.figure(
        [
            style.line([0, n], [0, 1], "Equal weights", NEUTRAL, dash="dot", hoverinfo="skip"),
            style.line(shown, held[shown], "These weights", HELD_OUT, hovertemplate=hover),
            _diamond(half, held[half]),
        ],
        title="Where the weight sits",
        look_for="The further the curve bows above the dotted line, the fewer rows carry the mean.",
        x_title="Rows, heaviest first",
        y_title="Share of all the weight",
        yaxis={"tickformat": ".0%", "range": [0, 1.03]},
        annotations=[style.tag(half, held[half], text, ax=70, ay=50)],
    )


def trace_figure(series: SeriesEvidence, name: str) -> go.Figure:
    shown = _outline(series.values)
    thin = {"color": HELD_OUT, "width": 1.3}
    traces = [
        style.line(
            series.times[shown], series.values[shown], style.label(name), HELD_OUT, line=thin
        )
    ]
    if series.trend is not None:
        ends = [0, -1]
        traces.append(
            style.line(series.times[ends], series.trend[ends], "Trend", CHOSEN, dash="dash")
        )
    return style.figure(
        traces,
        title="The series",
        look_for="Long runs above or below the middle show that neighbouring rows are alike.",
        x_title=series.time_name or "Row",
        y_title=name,
        showlegend=series.trend is not None,
    )


def lag_figure(series: SeriesEvidence) -> go.Figure:
    rho = series.autocorrelations[1:]
    chance = 1.96 / math.sqrt(len(series.values))
    bars = {
        "type": "bar",
        "x": list(range(1, len(rho) + 1)),
        "y": rho.tolist(),
        "marker": {"color": HELD_OUT},
        "hovertemplate": "%{x} steps apart: %{y:.2f}<extra></extra>",
    }
    return style.figure(
        [style.band([0.5, len(rho) + 0.5], [-chance] * 2, [chance] * 2, NEUTRAL), bars],
        title="How long it remembers",
        look_for="Bars that leave the grey band are autocorrelation beyond what chance gives.",
        x_title="Steps apart (lag)",
        y_title="Correlation",
        yaxis={"range": [min(rho.min(), -chance) - 0.05, 1]},
        showlegend=False,
    )


def group_figure(clusters: ClusterEvidence, name: str) -> go.Figure:
    groups = len(clusters.labels)
    shown = np.argsort(clusters.means)[_spread(groups, _MOST_GROUPS)]
    place = np.full(groups, -1)
    place[shown] = np.arange(len(shown))
    rows = np.flatnonzero(place[clusters.codes] >= 0)
    rows = rows[_spread(len(rows), _MOST_POINTS)]
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(rows))
    labels = [style.label(clusters.labels[group]) for group in shown]
    dots = style.line(
        place[clusters.codes[rows]] + jitter,
        clusters.values[rows],
        "Rows",
        HELD_OUT,
        mode="markers",
        marker={"color": style.translucent(HELD_OUT, 0.45), "size": 6},
        hoverinfo="y",
    )
    means = style.line(
        np.arange(len(shown)),
        clusters.means[shown],
        "Group's mean",
        CHOSEN,
        mode="markers",
        marker={"color": CHOSEN, "size": 9, "symbol": "diamond"},
        text=labels,
        hovertemplate="%{text}: %{y:.4g}<extra></extra>",
    )
    some = f" {len(shown)} of the {groups:,} groups are drawn." if len(shown) < groups else ""
    return style.figure(
        [dots, means],
        title="Rows, group by group",
        look_for=f"The more the groups' means differ, the less each further row adds.{some}",
        x_title=f"{clusters.group_name}, from lowest mean to highest",
        y_title=name,
        xaxis={"showticklabels": False, "showgrid": False},
    )


def chain_figure(chains: ChainEvidence, name: str) -> go.Figure:
    index = [parameter.name for parameter in chains.parameters].index(name)
    traces = []
    for number, draws in enumerate(chains.draws[index, :_MOST_CHAINS]):
        shown, colour = _outline(draws), _CHAIN_COLOURS[number % len(_CHAIN_COLOURS)]
        thin = {"color": style.translucent(colour, 0.75), "width": 1}
        label = style.label(f"Chain {chains.labels[number].split(' (')[0]}")
        traces.append(style.line(shown + 1, draws[shown], label, colour, line=thin))
    return style.figure(
        traces,
        title=f"The chains of {name}",
        look_for="Healthy chains overlap in one fuzzy band, with no drift and no flat stretch.",
        x_title="Draw",
        y_title=name,
    )


def parameter_figure(chains: ChainEvidence) -> go.Figure:
    measured = [parameter for parameter in chains.parameters if parameter.ess_bulk]
    measured.sort(key=lambda p: min(p.ess_bulk or 0, p.ess_tail or math.inf))
    shown = measured[:_MOST_PARAMETERS]
    names = [style.label(parameter.name) for parameter in shown]
    enough = ESS_PER_CHAIN * len(chains.labels)

    def bars(name: str, sizes: Sequence[float | None], colour: str) -> style.Spec:
        drawn = {"type": "bar", "orientation": "h", "marker": {"color": colour}, "name": name}
        return drawn | {"x": sizes, "y": names, "hovertemplate": "%{y}: %{x:,.0f}"}

    some = f" The worst {len(shown)} are drawn." if len(shown) < len(measured) else ""
    goal = {"type": "line", "x0": enough, "x1": enough, "y0": 0, "y1": 1, "yref": "paper"}
    return style.figure(
        [
            bars("Bulk: the middle", [parameter.ess_bulk for parameter in shown], HELD_OUT),
            bars("Tail: the ends", [parameter.ess_tail for parameter in shown], IN_SAMPLE),
        ],
        title="Effective size by parameter",
        look_for=f"Both bars should pass the dotted line at {enough:,}.{some}",
        x_title="Independent draws",
        yaxis={"type": "category", "autorange": "reversed"},
        shapes=[goal | {"line": {"color": TRUTH, "dash": "dot", "width": 2.5}}],
    )


def matrix_figure(correlations: Floats) -> go.Figure:
    shown = _spread(len(correlations), _MOST_CELLS)
    cells = {
        "type": "heatmap",
        "x": (shown + 1).tolist(),
        "y": (shown + 1).tolist(),
        "z": correlations[np.ix_(shown, shown)].round(3).tolist(),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, IN_SAMPLE], [0.5, style.translucent(NEUTRAL, 0.1)], [1, HELD_OUT]],
        "colorbar": {"thickness": 12},
        "hovertemplate": "Rows %{y} and %{x}: %{z}<extra></extra>",
    }
    axis = {"showgrid": False, "constrain": "domain", "dtick": math.ceil(len(correlations) / 8)}
    return style.figure(
        [cells],
        title="Correlation between the rows",
        look_for="Every blue cell off the diagonal lowers the effective size; orange raises it.",
        x_title="Row",
        y_title="Row",
        xaxis=axis,
        yaxis=axis | {"autorange": "reversed", "scaleanchor": "x"},
    )


def growth_figure(
    ess_of: Callable[[int], float], now: int, x_title: str, target: float, needed: int | None
) -> go.Figure:
    """The effective size as a design grows, with the present design and the target marked."""
    most = max(2 * now, math.ceil(1.15 * (needed or 0)), 5)
    sizes = np.union1d(np.linspace(1, most, 200).round(), [now]).astype(np.int64).tolist()
    hover = "%{x:,}: worth %{y:,.1f}<extra></extra>"
    goal = f"Target: {size_text(target)}"
    return style.figure(
        [
            style.line(sizes, list(map(ess_of, sizes)), "Worth", HELD_OUT, hovertemplate=hover),
            style.line([1, most], [target] * 2, goal, TRUTH, dash="dot", hoverinfo="skip"),
            _diamond(now, ess_of(now)),
        ],
        title="What more would buy",
        look_for="The design is large enough where the curve crosses the dotted target.",
        x_title=x_title,
        y_title="Independent rows",
        yaxis={"rangemode": "tozero"},
        annotations=[style.tag(now, ess_of(now), f"Now: {size_text(ess_of(now))}", ax=30, ay=35)],
    )


def _diamond(x: float, y: float) -> style.Spec:
    marker = {"color": CHOSEN, "size": 12, "symbol": "diamond"}
    hidden = {"showlegend": False, "hoverinfo": "skip"}
    return style.line([x], [y], "", CHOSEN, mode="markers", marker=marker) | hidden


def _spread(count: int, most: int) -> Ints:
    """At most this many positions out of `count`, evenly spaced, the ends among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def _outline(values: Floats) -> Ints:
    """The positions to draw: for a long series each stretch's extremes, so no spike is lost."""
    if len(values) <= _MOST_POINTS:
        return np.arange(len(values))
    stretches = np.array_split(np.arange(len(values)), _MOST_POINTS // 2)
    return np.unique([(s[values[s].argmin()], s[values[s].argmax()]) for s in stretches])
