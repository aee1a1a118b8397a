"""A plan's learning curve."""

import math

import numpy as np
import plotly.graph_objects as go

from ..report.figures import style
from ..report.figures.learning import round_numbers
from ..report.figures.style import HELD_OUT, NEUTRAL, TRUTH, Spec
from .curve import Formula
from .needs import Needs
from .wording import wording_of

_EITHER_SIDE = 3.5  # times the rows needed


def planned_curve(needs: Needs) -> go.Figure:
    words = wording_of(needs)
    middle = needs.rows or max(Formula(needs.population).usual_need, needs.fewest)
    first, last = max(middle / _EITHER_SIDE, needs.fewest), middle * _EITHER_SIDE
    rows = np.unique(np.geomspace(first, last, 40).round())
    errors, shown = needs.error_at(rows), words.measured

    def level(mean_square: float, name: str, colour: str, dash: str) -> Spec:
        y = shown([mean_square] * 2)
        return style.line([first, last], y, name, colour, dash=dash, hoverinfo="skip")

    hover = "%{x:,} rows: %{y:,.3~r}<extra></extra>"
    traces = [
        style.line(rows, shown(errors), "Expected", HELD_OUT, hovertemplate=hover),
        level(needs.goal, "Enough", TRUTH, "dot"),
        level(needs.floor, "Best possible", NEUTRAL, "dash"),
    ]
    if needs.rows:
        point = style.point(needs.rows, float(shown(needs.error_at(needs.rows))), "Rows needed")
        traces.append(point | {"showlegend": True})

    # The steep start is cut off, or it would flatten the part that matters.
    best, usual = min(needs.floor, needs.goal), max(float(needs.error_at(middle)), needs.goal)
    low, high = sorted(shown([best, max(min(errors[0], best + 4 * (usual - best)), usual)]))
    ticks = round_numbers(first, last)
    return style.figure(
        traces,
        title="What each size of study would give",
        look_for="Predictions improve as rows are added, ever more slowly. There are enough where "
        "the curve crosses the green dotted line.",
        x_title="Rows to analyse (log scale)",
        y_title=words.measure,
        height=340,
        xaxis={
            "type": "log",
            "range": [math.log10(first), math.log10(last)],
            "tickvals": ticks,
            "ticktext": [f"{tick:,}" for tick in ticks],
        },
        yaxis={"range": [low - (high - low) / 10, high + (high - low) / 10], **style.PLAIN_NUMBERS},
    )
