"""One look for every figure.

Each colour has one meaning, and is of middle lightness so that it shows on white and on black.
The pairs that meet in a chart differ for colour-blind readers, and by dash or marker as well.
Backgrounds and text colours are left to whoever shows the figure.
"""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

HELD_OUT = "#2b83d3"  # rows that the model has not seen; Algorithm 2; the main series of any chart
IN_SAMPLE = "#d27f00"  # rows that were fitted; dashed
SPLIT = "#2a9fb5"  # Algorithm 1
SUBSAMPLE = "#9670d6"  # Algorithm 3
CHOSEN = "#d1335b"  # K1, S1, "you are here"; a diamond with a label
TRUTH = "#0f9d76"  # known only in a simulation, or the goal; dotted
NEUTRAL = "#858b93"  # guides, garbage terms, whatever is context

Spec = dict[str, Any]
"""A trace, shape or annotation in plotly's dictionary form."""

PLAIN_NUMBERS: Spec = {"exponentformat": "power", "minexponent": 7, "separatethousands": True}
"""For an axis: 250,000 rather than 250k."""

ROOM_FOR_FLAG: Spec = {
    "margin": {"t": 42},
    "legend": {"yref": "container", "y": 0, "font": {"size": 13}},
    "showlegend": True,
}
"""For the layout of a figure with a `flag`: the legend moves to the bottom."""

_AXIS_ON_WHITE: Spec = {
    "gridcolor": "#e6e9ed",
    "linecolor": NEUTRAL,
    "title": {"font": {"size": 14}},
}
ON_WHITE: Spec = {
    "layout": {
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "font": {"color": "#1f2630", "family": "Arial, Helvetica, sans-serif"},
        "xaxis": _AXIS_ON_WHITE | {"showgrid": False, "showline": True, "ticks": "outside"},
        "yaxis": _AXIS_ON_WHITE,
    }
}
"""Plotly's template for a figure that leaves the dashboard."""


def config(filename: str = "chart", image_format: str = "svg") -> Spec:
    """Plotly's settings: no link to an outside service, and a button that saves the picture."""
    return {
        "showSendToCloud": False,
        "displaylogo": False,
        "responsive": True,
        # Listed in full, or Streamlit's `disableDataExport` takes the camera away.
        "modeBarButtons": [["toImage"], ["zoom2d", "pan2d", "autoScale2d", "resetScale2d"]],
        "toImageButtonOptions": {"format": image_format, "filename": filename},
    }


def label(text: object) -> str:
    """Users' text, safe in a name, tick, annotation or `text`. Keep it out of `hovertemplate`."""
    return html.escape(str(text), quote=False).replace("$", "&#36;")


def translucent(colour: str, opacity: float = 0.18) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def line(
    x: ArrayLike, y: ArrayLike, name: str, colour: str, *, dash: str = "solid", **trace: Any
) -> Spec:
    """A line trace. Further keywords are plotly's own, and override these."""
    style = {"color": colour, "dash": dash, "width": 2.5}
    drawn = {"type": "scatter", "mode": "lines", "line": style, "marker": {"color": colour}}
    return drawn | {"x": _plain(x), "y": _plain(y), "name": name} | trace


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, **trace: Any) -> Spec:
    """The shaded area between two curves."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": _plain(x) + _plain(x)[::-1],
        "y": _plain(high) + _plain(low)[::-1],
        "fill": "toself",
        "fillcolor": translucent(colour),
        "line": {"width": 0},
        "hoverinfo": "skip",
        "showlegend": False,
    } | trace


def tag(x: float, y: float, text: str, colour: str = CHOSEN, **annotation: Any) -> Spec:
    """A filled label that points at (x, y). On a log axis, plotly wants the log10 of the value."""
    return {
        "x": x,
        "y": y,
        "text": text,
        "bgcolor": colour,
        "borderpad": 4,
        "font": {"color": "white", "size": 14},
        "arrowcolor": colour,
        "arrowhead": 0,
        "arrowwidth": 1.5,
        "standoff": 7,
        "ax": 0,
        "ay": -45,
    } | annotation


def point(x: float, y: float, name: str, colour: str = CHOSEN, symbol: str = "diamond") -> Spec:
    """One highlighted point, which leaves the hover to the curve under it."""
    marker = {"color": colour, "size": 14, "symbol": symbol}
    quiet: Spec = {"showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
    return line([x], [y], name, colour, mode="markers", marker=marker, **quiet)


def flag(x: float, text: str, across: float) -> tuple[Spec, Spec]:
    """A shape and an annotation: a rule at x, and its label above the chart, covering no curve.

    `across` is how far along the axis x lies, from 0 to 1, so that the label stays in view.
    """
    dotted = {"color": CHOSEN, "width": 1.5, "dash": "dot"}
    rule = {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": dotted}
    anchor, shift = ("left", -30) if across < 0.35 else ("center", 0)
    anchor, shift = ("right", 10) if across > 0.65 else (anchor, shift)
    place: Spec = {"yref": "paper", "yanchor": "bottom", "xanchor": anchor, "xshift": shift}
    return rule, tag(x, 1, text, showarrow=False, yshift=5, **place)


def figure(
    traces: Sequence[Spec],
    *,
    title: str = "",
    look_for: str = "",
    x_title: str = "",
    y_title: str = "",
    height: int = 360,
    validated: bool = True,
    **layout: Any,
) -> go.Figure:
    """Build a figure in one constructor call, several times faster than adding to one.

    `title` and `look_for` are plain text. They travel in `layout.meta` and are shown above the
    figure, where they can wrap (see `heading`). The axis titles are escaped here. Further keywords
    are plotly's layout; dictionaries such as `xaxis` are merged into the defaults. Plotly's
    validation takes most of the time, so a figure that follows a slider leaves it to its test.
    """
    axis = {"automargin": True, "zeroline": False, "tickfont": {"size": 13}}
    defaults: Spec = {
        "meta": {"title": title, "look_for": look_for},
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "font": {"size": 14},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        "hoverlabel": {"namelength": -1, "align": "left"},
        "dragmode": False,  # so that a finger on the chart scrolls the page
        "xaxis": axis | {"title": {"text": label(x_title), "standoff": 8}},
        "yaxis": axis | {"title": {"text": label(y_title), "standoff": 18}},
    }
    for key, value in layout.items():
        merge = isinstance(value, dict) and key in defaults
        defaults[key] = defaults[key] | value if merge else value
    return go.Figure(list(traces), defaults, _validate=validated)


def heading(chart: go.Figure) -> tuple[str, str]:
    """The figure's title and its line on what to look for, as plain text."""
    meta = chart.layout.meta or {}
    return meta.get("title", ""), meta.get("look_for", "")


def _plain(values: ArrayLike) -> list[Any]:
    return list(np.asarray(values).tolist())
