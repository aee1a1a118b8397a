"""The learning curve: the error to expect against the number of rows."""

import math

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from ...arrays import Floats
from ..result import Result
from . import style
from .style import HELD_OUT, NEUTRAL, TRUTH, Spec


def learning_curve(report: Result, more_rows: int = 0) -> go.Figure | None:
    """With "you are here", the goal and the rows needed. None where there is no such curve."""
    learning, needed = report.assessment.learning, report.assessment.rows_needed
    if learning is None or needed is None:
        return None
    here, size = report.sample.rows, report.wording.size
    goal, logged = report.assessment.goal, report.sample.settings.log_response

    in_units = "as a factor" if logged else "±"

    def typical(mean_square: ArrayLike) -> Floats:
        if report.sample.outcome:
            return np.asarray(mean_square, float)
        root: Floats = np.sqrt(mean_square)
        return np.exp(np.minimum(root, 20)) if logged else root

    def level(mean_square: float, name: str, colour: str, dash: str) -> Spec:
        y = typical([mean_square] * 2)
        name = f"{name}, {size(mean_square, article='')}"
        return style.line([first, last], y, name, colour, dash=dash, hoverinfo="skip")

    landmarks = [n for n in (here, here + more_rows, needed.low, needed.high, needed.estimate) if n]
    # A saved check that is this very one would only hide it.
    earlier = report.earlier
    if earlier and (earlier.error is None or earlier.headline == report.wording.headline):
        earlier = None
    landmarks += [earlier.rows] if earlier else []
    first, last = max(min(landmarks) / 1.6, 4), max(max(landmarks) * 1.6, 4 * here)
    rows = np.unique(np.geomspace(first, last, 80).round())
    errors = learning.error_at(rows)
    hover = [f"{n:,.0f} rows: {size(error)}" for n, error in zip(rows, errors, strict=True)]
    now = float(learning.error_at(here))
    traces = [
        style.line(rows, typical(errors), "Expected", HELD_OUT, hovertext=hover, hoverinfo="text"),
        level(goal, "Enough", TRUTH, "dot"),
        level(learning.floor, "Best possible", NEUTRAL, "dash"),
        style.point(here, float(typical(now)), "You are here"),
    ]
    if more_rows:
        then = float(typical(learning.error_at(here + more_rows)))
        planned = style.point(
            here + more_rows, then, f"With {more_rows:,} more", HELD_OUT, "circle"
        )
        traces.append(planned | {"showlegend": True})

    saved = earlier.error if earlier and earlier.error else now
    if earlier:
        name = f"Saved check, {earlier.rows:,} rows"
        mark = style.point(earlier.rows, float(typical(saved)), name, NEUTRAL, "square")
        traces.append(mark | {"showlegend": True})
        if earlier.learning:
            x, y = np.transpose(earlier.learning)
            traces.append(
                style.line(
                    x, typical(y), "As it expected", NEUTRAL, dash="dashdot", hoverinfo="skip"
                )
            )

    # The steep start is cut off, or it would flatten the part that matters.
    best, worst = min(learning.floor, goal, saved), max(now, goal, saved)
    low, high = typical([best, max(min(errors[0], best + 3 * (worst - best)), worst)])
    y_range = [low - 0.1 * (high - low), high + 0.1 * (high - low)]
    if needed.low:
        span = [needed.low, needed.high or last]
        name = f"Rows needed, {needed.low:,} " + (
            f"to {needed.high:,}" if needed.high else "or more"
        )
        shade = style.band(span, [y_range[0]] * 2, [y_range[1]] * 2, TRUTH, name=name)
        traces.insert(0, shade | {"showlegend": True, "legendrank": 2000})

    supposed = ""
    if report.verdict == "no signal":
        supposed = f" if the true R² is {report.sample.settings.assumed_r2:g}"
    across = math.log(here / first) / math.log(last / first)
    rule, flag = style.flag(here, f"You are here: {here:,} rows", across)
    ticks = round_numbers(first, last)
    return style.figure(
        traces,
        title=f"What more rows would buy{supposed}",
        look_for="The error on new data falls as rows are added, ever more slowly. There are "
        "enough once it is under the green dotted line; the shading is an 80% range for where.",
        x_title="Rows in the sample (log scale)",
        y_title="Brier score" if report.sample.outcome else f"Typical error, {in_units}",
        height=420,
        xaxis={
            "type": "log",
            "range": [math.log10(first), math.log10(last)],
            "tickvals": ticks,
            "ticktext": [f"{tick:,}" for tick in ticks],
        },
        yaxis={"range": y_range, **style.PLAIN_NUMBERS},
        shapes=[rule],
        annotations=[flag | {"x": math.log10(here)}],
        **style.ROOM_FOR_FLAG,
    )


def round_numbers(first: float, last: float) -> list[int]:
    steps = (1, 2, 5) if last < 150 * first else (1,)
    powers = range(math.ceil(math.log10(last)) + 1)
    return [n for power in powers for step in steps if first <= (n := step * 10**power) <= last]
