"""A simulated sample whose truth is known, and the same experiment many times over."""

import streamlit as st

from ui import lab_views
from ui.lab_controls import choice, glossary, simulation_controls
from ui.lab_turns import charts_first
from ui.shell import require_shell

require_shell()
charts_first()
st.session_state[lab_views.SETTLED] = False

VIEWS = {
    "One sample": lab_views.one_sample,
    "Many samples": lab_views.many_samples,
    "Verdict map": lab_views.verdicts,
}
WIDTHS = (1, 3.4)

title, top = st.columns(WIDTHS, gap="medium", vertical_alignment="center")
title.markdown("**Lab.** Make up a sample, and see what the check makes of it.")
controls, results = st.columns(WIDTHS, gap="medium")
with controls:
    simulation = simulation_controls(lab_views.PREFIX, in_url=True, on_slide=lab_views.on_slide)

with top.container(horizontal=True, vertical_alignment="center"):
    lab_views.presets(simulation)
    view = choice("View", list(VIEWS), "lab_view", label_visibility="collapsed")

glossary()
with results:
    VIEWS[view](simulation)
