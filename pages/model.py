"""The model that the sample supports, and checks on it."""

import streamlit as st

from ui import model_checks, model_focus, model_terms, results
from ui.shell import require_shell

require_shell()

st.title("What model does the sample support?", anchor=False)
report = results.report()
model_terms.equation(report)
model_checks.offers(report)

terms, checks, one_effect, opinions = st.tabs(
    ["Terms", "Is something missing?", "One effect", "Second opinions"],
    key="model_view",
    on_change="rerun",
)
if terms.open:
    with terms:
        model_terms.coefficients(report)
        model_terms.terms(report)
if checks.open:
    with checks:
        model_checks.residual_checks(report)
if one_effect.open:
    with one_effect:
        model_focus.one_coefficient(report)
if opinions.open:
    with opinions:
        model_terms.second_opinions(report)
