"""Where a table's gaps are."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...tables.origin import file_row
from .style import HELD_OUT, NEUTRAL, figure, label, translucent

_MOST_COLUMNS, _MOST_BANDS = 20, 300
_LONGEST_NAME = 24


def gap_pattern(frame: pd.DataFrame) -> go.Figure | None:
    """A strip for each column that has gaps, along the rows. None where no column has any."""
    counts = frame.isna().sum()
    counts = counts[counts > 0].sort_values(ascending=False, kind="stable")
    if counts.empty:
        return None
    shown, rows = counts.iloc[:_MOST_COLUMNS], len(frame)
    starts = np.unique(np.linspace(0, rows, _MOST_BANDS, endpoint=False).astype(np.int64))
    sizes = np.diff(np.append(starts, rows))
    gaps = frame[shown.index].isna().to_numpy()
    shares = np.add.reduceat(gaps, starts, dtype=np.int64).T / sizes
    first = np.array([file_row(frame, int(position)) for position in (*starts, rows - 1)], float)
    first[-1] += 1
    strips = {
        "type": "heatmap",
        "x": (first - 0.5).tolist(),
        "y": list(range(len(shown))),
        "z": shares.round(4).tolist(),
        "zmin": 0,
        "zmax": 1,
        # The first step, so that a single gap among many rows still shows.
        "colorscale": [
            [0, translucent(NEUTRAL, 0.12)],
            [1e-4, translucent(HELD_OUT, 0.3)],
            [1, translucent(HELD_OUT, 1)],
        ],
        "showscale": False,
        "ygap": 4,
        "hovertemplate": f"{'Row' if sizes.max() == 1 else 'Near row'} %{{x:,.0f}}: "
        "%{z:.0%} empty<extra></extra>",
    }
    names = [f"{label(_short(str(name)))} ({count:,})" for name, count in shown.items()]
    cut = f" These are the {len(shown)} emptiest of {len(counts):,} columns with gaps."
    return figure(
        [strips],
        title="Where the gaps are",
        look_for="Blue marks a gap. Gaps that line up or come in blocks have a common cause, such "
        f"as a skipped question.{cut * (len(shown) < len(counts))}",
        x_title="Row",
        height=80 + 26 * len(shown),
        margin={"t": 8},
        xaxis={"showgrid": False, "tickformat": ",d"},
        yaxis={
            "tickvals": strips["y"],
            "ticktext": names,
            "autorange": "reversed",
            "showgrid": False,
        },
    )


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
