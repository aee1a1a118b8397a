"""A simulated sample whose truth is known, and the same experiment many times over."""

import streamlit as st

from ui import lab_views
from ui.lab_controls import choice, simulation_controls
from ui.lab_turns import charts_first
from ui.shell import require_shell

require_shell()
charts_first()

controls, results = st.columns([1, 3.4], gap="medium")
with controls:
    st.title("Lab", anchor=False)
    st.caption("Make up a sample and see what the check makes of it. This page's link reopens it.")
    simulation = simulation_controls(lab_views.PREFIX, in_url=True)

with results:
    lab_views.presets(simulation)
    views = {
        "One sample": lab_views.one_sample,
        "Many samples": lab_views.many_samples,
        "Verdict map": lab_views.verdicts,
    }
    view = choice("View", list(views), "lab_view", label_visibility="collapsed", width="stretch")
    views[view](simulation)
