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
    # All the work comes first, so that the browser gets the elements together and draws once.
    captions = [_lightened(chart) for chart in charts.values()]
    for column, (key, chart), caption in zip(
        st.columns(widths), charts.items(), captions, strict=True
    ):
        with column.container(gap="xsmall"):
            st.subheader(escape(style.heading(chart)[0]), anchor=False)
            show_chart(chart, key, heading=False)
            st.caption(caption, unsafe_allow_html=True)


def _lightened(chart: go.Figure) -> str:
    """Takes from the figure what slows its drawing, and gives its legend and what to look for."""
    legend = " ".join(_entry(trace) for trace in chart.data if trace.showlegend is not False)
    chart.data = [trace for trace in chart.data if trace.x is None or len(trace.x)]
    layout = chart.layout
    layout.margin = _MARGIN | {"t": layout.margin.t}
    layout.xaxis.automargin = layout.yaxis.automargin = layout.showlegend = False
    layout.template = {}  # its colour scales go unused, and Streamlit adds the theme
    return "<br>".join(filter(None, (legend, style.label(style.heading(chart)[1]))))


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
