"""A simulated sample whose truth is known, and the same experiment many times over."""

import streamlit as st

from ui.common.shell import require_shell
from ui.lab import views
from ui.lab.controls import choice, glossary, simulation_controls
from ui.lab.turns import charts_first

require_shell()
charts_first()
st.session_state[views.SETTLED] = False

VIEWS = {
    "One sample": views.one_sample,
    "Many samples": views.many_samples,
    "Verdict map": views.verdicts,
}
WIDTHS = (1, 3.4)

title, top = st.columns(WIDTHS, gap="medium", vertical_alignment="center")
title.markdown("**Lab.** Make up a sample, and see what the check makes of it.")
controls, results = st.columns(WIDTHS, gap="medium")
with controls:
    simulation = simulation_controls(views.PREFIX, in_url=True, on_slide=views.on_slide)

with top.container(horizontal=True, vertical_alignment="center"):
    views.presets(simulation)
    view = choice("View", list(VIEWS), "lab_view", label_visibility="collapsed")

glossary()
with results:
    VIEWS[view](simulation)
