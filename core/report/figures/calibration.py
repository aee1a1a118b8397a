"""The calibration plot of a yes/no response."""

import numpy as np
import plotly.graph_objects as go

from ...diagnostics.discrimination import Discrimination
from .style import HELD_OUT, NEUTRAL, figure, line

_Z90 = 1.645


def calibration(found: Discrimination) -> go.Figure:
    share, pull = found.observed, _Z90**2 / found.rows
    centre = (share + pull / 2) / (1 + pull)  # Wilson's interval
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    top = min(1.08 * float(max(found.predicted.max(), (centre + reach).max())), 1.02)
    bars = {"array": list(centre + reach - share), "arrayminus": list(share - centre + reach)}
    axis = {"range": [-0.02 * top, top], "tickformat": ".0%" if top > 0.1 else ".1%"}
    return figure(
        [
            line([0, 1], [0, 1], "As predicted", NEUTRAL, dash="dot", hoverinfo="skip"),
            line(
                found.predicted,
                share,
                "Held-out rows",
                HELD_OUT,
                mode="markers",
                error_y=bars | {"type": "data", "color": HELD_OUT, "thickness": 1.2, "width": 0},
                hovertemplate="Predicted %{x:.1%}, observed %{y:.1%}<extra></extra>",
            ),
        ],
        title="Do the predicted chances come true?",
        look_for="Rows are grouped by the chance that they were given while held out. Healthy is "
        "points on the dotted line, within their 90% bars. A flatter run means overconfidence.",
        x_title="Predicted chance",
        y_title="Share with the event",
        xaxis=axis,
        yaxis=axis,
    )
