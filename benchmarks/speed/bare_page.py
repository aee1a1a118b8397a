"""One slider and `?charts=` lines of 200 points: what Streamlit and plotly cost by themselves."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
noise = st.slider("Noise", 1, 14, 7)
for i, column in enumerate(st.columns(int(st.query_params.get("charts", 1)))):
    line = {"type": "scatter", "y": np.sin(np.arange(200) * noise / 50 + i).tolist()}
    column.plotly_chart(go.Figure([line], {"height": 400}), key=f"chart{i}")
