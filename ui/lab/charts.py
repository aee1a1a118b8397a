"""Charts that follow a slider.

Plotly draws a chart again each time that it fits a margin to an axis or a legend, which takes
longer than computing the curves. So here the margins are fixed, and the legend is page text that
stays as it is from one move to the next. The plot area then holds still too.
"""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from core.report.figures import style
from ui.common.widgets import escape, show_chart

_MARGIN = {"l": 66, "r": 10, "b": 52, "autoexpand": False}
_GLYPHS = {"circle-open": "○", "square": "■", "x": "✖\ufe0e"}


def show_live(widths: Sequence[float] = (1, 1), /, **charts: go.Figure) -> None:
    """Figures side by side, each over its legend and what to look for. Keywords are keys."""
    places = []
    for column, (key, chart) in zip(st.columns(widths), charts.items(), strict=True):
        title, look_for = style.heading(chart)
        layout = chart.layout
        layout.margin = _MARGIN | {"t": layout.margin.t}
        layout.xaxis.automargin = layout.yaxis.automargin = layout.showlegend = False
        with column.container(gap="xsmall"):
            st.subheader(escape(title), anchor=False)
            places.append((st.container(), chart, key))
            legend = " ".join(
                _entry(trace) for trace in chart.data if trace.showlegend is not False
            )
            lines = "<br>".join(filter(None, (legend, style.label(look_for))))
            st.caption(lines, unsafe_allow_html=True)
    # Last and together, so that the browser draws them in one pass.
    for place, chart, key in places:
        with place:
            show_chart(chart, key, heading=False)


def _entry(trace: Any) -> str:
    if trace.type == "bar" or trace.mode == "markers":
        glyph = "▮" if trace.type == "bar" else _GLYPHS.get(trace.marker.symbol, "●")
        swatch = (
            f'<span style="color:{trace.marker.color};font-size:1.2em;line-height:1">{glyph}</span>'
        )
    else:
        line = trace.line
        dash = {"dash": "dashed", "dot": "dotted"}.get(line.dash, "solid")
        border = f"border-top:{line.width + 0.5}px {dash} {line.color}"
        swatch = (
            f'<span style="display:inline-block;width:24px;vertical-align:middle;{border}"></span>'
        )
    name = style.label(trace.name)
    return f'<span style="white-space:nowrap;margin-right:0.8em">{swatch} {name}</span>'
