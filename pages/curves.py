"""The paper's curves for the visitor's data."""

import streamlit as st

from core.report.export.tables import printed_curves
from core.report.figures import curves as charts
from ui.common import results
from ui.common.shell import require_shell
from ui.common.widgets import escape, show_chart, show_charts

require_shell()

st.title("How many terms can the sample support?", anchor=False)
sample, curves = results.sample(), results.curves()

with st.container(horizontal=True, horizontal_alignment="distribute"):
    st.markdown("Terms join the model one at a time, best first. Point at a curve to see which.")
    zoom = st.toggle("Zoom in on the minimum", True, key="zoom", persist_state="session")
figures, algorithms, numbers = st.tabs(
    ["Figures 5 to 8", "Three algorithms", "Numbers"], key="curves_view", on_change="rerun"
)

if figures.open:
    with figures:
        show_charts(
            held_out_error=charts.held_out_error(sample, curves, zoom=zoom),
            in_sample_error=charts.in_sample_error(curves),
        )
        show_charts(
            held_out_correlation=charts.held_out_correlation(curves),
            in_sample_correlation=charts.in_sample_correlation(curves),
        )

if algorithms.open:
    with algorithms:
        show_charts(**charts.algorithms(sample, curves, zoom=zoom))
        if curves.split:
            show_charts(
                split_correlation=charts.held_out_correlation(curves, curves.split),
                instability=charts.instability(curves),
            )
        else:
            st.caption("Algorithm 1 is missing: its test rows leave nothing to explain.")
            show_chart(charts.instability(curves), "instability")

if numbers.open:
    table = printed_curves(curves)
    table["Term added"] = table["Term added"].map(escape)
    with numbers:
        st.caption(
            "D is the mean squared error. R² is negative where a model predicts worse than the "
            "average does. Split is Algorithm 1, held-out Algorithm 2 and D2 Algorithm 3."
        )
        # Not st.dataframe, whose download would hand out these rounded figures.
        st.table(table, border="horizontal", hide_index=True)
