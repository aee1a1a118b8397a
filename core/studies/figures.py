"""Repeated experiments: the methods compared, and the map of the verdict."""

import numpy as np
import plotly.graph_objects as go

from ..phrases import counted
from ..report.figures import style
from ..report.figures.style import (
    CHOSEN,
    HELD_OUT,
    IN_SAMPLE,
    NEUTRAL,
    SPLIT,
    SUBSAMPLE,
    TRUTH,
    Spec,
)
from ..teaching.figures.lab import dots
from .methods import METHODS, Comparison
from .verdict_map import NO_VERDICT, RANKED, TOO_FEW, VerdictMap

_METHOD_COLOURS = {
    "split": SPLIT,
    "cross_validation": HELD_OUT,
    "subsample": SUBSAMPLE,
    "paper_subsample": SUBSAMPLE,
    "best": TRUTH,
}
_CELLS = {
    NO_VERDICT: ("Cannot<br>judge", style.translucent(NEUTRAL, 0.05)),
    "no signal": ("No<br>signal", style.translucent(NEUTRAL, 0.4)),
    TOO_FEW: ("Too few<br>to tell", style.translucent(NEUTRAL, 0.2)),
    "insufficient": ("Not<br>enough", style.translucent(CHOSEN, 0.35)),
    "borderline": ("Border-<br>line", style.translucent(IN_SAMPLE, 0.4)),
    "sufficient": ("Enough", style.translucent(TRUTH, 0.45)),
}
_LABELS = {method: name.replace(": ", ":<br>") for method, name in METHODS.items()} | {
    "press": "Fixed-order<br>PRESS",
    "best": "Best in<br>hindsight",
}
_BY_METHOD: Spec = {"type": "category", "range": [len(METHODS) - 0.4, -0.6], "showgrid": True}


def spread_of_k1(comparison: Comparison) -> go.Figure:
    traces = []
    for method, found in comparison.outcomes.items():
        k, counts = np.unique(found.k1, return_counts=True)
        shares = counts / comparison.repeats
        marker = {
            "color": _METHOD_COLOURS.get(method, NEUTRAL),
            "size": (34 * np.sqrt(shares)).tolist(),
            "line": {"width": 0},
        }
        hover = [f"K1 = {k:.0f} in {share:.1%}" for k, share in zip(k, shares, strict=True)]
        row = [_LABELS[method]] * len(k)
        traces.append(dots(k, row, METHODS[method], marker, hovertext=hover, hoverinfo="text"))
    return style.figure(
        traces,
        title="How many terms each method keeps",
        look_for="A larger dot is a more frequent answer. A steady method has one large dot, in "
        "line with the best in hindsight.",
        x_title="Terms kept, K1",
        xaxis={"tickformat": ",d", "nticks": 8},
        yaxis=_BY_METHOD,
        showlegend=False,
        height=400,
    )


def claimed_against_true(comparison: Comparison) -> go.Figure:
    table, names = comparison.table(), [_LABELS[method] for method in comparison.outcomes]
    claimed, true = table["claimed"].tolist(), table["true"].tolist()
    gaps = style.line(
        [error for pair in zip(claimed, true, strict=True) for error in (*pair, np.nan)],
        np.repeat(names, 3),
        "Bias",
        NEUTRAL,
        showlegend=False,
        hoverinfo="skip",
    )
    hover = "%{x:.3g}"
    ring = {"color": IN_SAMPLE, "size": 12, "symbol": "circle-open", "line": {"width": 3}}
    floor = {"type": "line", "x0": comparison.floor, "x1": comparison.floor, "yref": "paper"}
    thin = {"y0": 0, "y1": 1, "line": {"color": NEUTRAL, "width": 1.5}, "layer": "below"}
    return style.figure(
        [
            gaps,
            dots(claimed[:-1], names[:-1], "Claimed", ring, hovertemplate=hover),
            dots(true, names, "True", {"color": TRUTH, "size": 12}, hovertemplate=hover),
        ],
        title="What it claims, and what it gets",
        look_for="A good method has its true error close to the noise floor (the upright line), "
        "and an honest one claims about the same.",
        x_title="Mean squared error",
        yaxis=_BY_METHOD,
        shapes=[floor | thin],
        height=400,
    )


def comparison_reading(comparison: Comparison) -> str:
    methods = [method for method in METHODS if method != "best"]
    best, worst = (pick(methods, key=comparison.regret) for pick in (min, max))
    boldest = min(methods, key=lambda method: comparison.outcomes[method].bias)
    bias = comparison.outcomes[boldest].bias
    said = f"Over {counted(comparison.repeats, 'sample')}, "
    if comparison.regret(worst) < 0.01:
        said += "every method came within 1% of the best in hindsight."
    else:
        said += (
            f"the lowest true error came from {_named(best)}, {comparison.regret(best):.0%} above "
            f"the best in hindsight, and the highest from {_named(worst)}, "
            f"{comparison.regret(worst):.0%} above."
        )
    if bias < -0.02:
        said += f" The most flattering was {_named(boldest)}: its claim was {-bias:.0%} too low."
    return said


def verdict_map(found: VerdictMap, here: tuple[int, float] | None = None) -> go.Figure:
    """`here` is a number of rows and a noise, whose nearest cell is outlined."""
    typical = [[found.typical(rows, noise) for rows in found.rows] for noise in found.noise]
    tallies = [[_tally(found, rows, noise) for rows in found.rows] for noise in found.noise]
    steps = [
        [(rank + side) / len(RANKED), _CELLS[verdict][1]]
        for rank, verdict in enumerate(RANKED)
        for side in (0, 1)
    ]
    cells = {
        "type": "heatmap",
        "z": [[RANKED.index(verdict) for verdict in row] for row in typical],
        "zmin": -0.5,
        "zmax": len(RANKED) - 0.5,
        "colorscale": steps,
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "hovertext": tallies,
        "hoverinfo": "text",
    }
    y, x = np.indices(np.shape(typical)).reshape(2, -1)
    words = [_CELLS[verdict][0] for row in typical for verdict in row]
    labels = style.line(x, y, "Verdict", NEUTRAL, mode="text", text=words, hoverinfo="skip")
    return style.figure(
        [cells, labels | {"textfont": {"size": 12}}],
        title="The verdict over rows and noise",
        look_for="Each cell is the middle verdict of its samples; tap or hover for the tally. "
        "The outlined cell is the nearest to your sliders.",
        x_title="Rows",
        y_title="Noise",
        xaxis=_cell_axis([f"{rows:,}" for rows in found.rows]),
        yaxis=_cell_axis([f"{noise:g}" for noise in found.noise]),
        shapes=[_outline(found, *here)] if here else [],
        showlegend=False,
        height=420,
    )


def _named(method: str) -> str:
    names = {"press": "fixed-order PRESS", "f_test": "the F test"}
    number, _, name = METHODS[method].partition(": ")
    return names.get(method, f"{number} ({name})")


def _tally(found: VerdictMap, rows: int, noise: float) -> str:
    counts = found.counts[rows, noise].most_common()
    lines = (f"{count} × {verdict}" for verdict, count in counts)
    return "<br>".join([f"<b>{rows:,} rows, noise {noise:g}</b>", *lines])


def _cell_axis(labels: list[str]) -> Spec:
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels}
    return ticks | {"showgrid": False, "range": [-0.53, len(labels) - 0.47]}


def _outline(found: VerdictMap, rows: int, noise: float) -> Spec:
    x = int(np.abs(np.log(np.divide(found.rows, rows))).argmin())
    y = int(np.abs(np.log(np.divide(found.noise, noise))).argmin())
    corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    return {"type": "rect", "line": {"color": HELD_OUT, "width": 4}} | corners
