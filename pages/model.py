"""The model that the sample supports, and checks on it."""

import streamlit as st

from ui.common import results
from ui.common.shell import require_shell
from ui.model import checks, focus, predict, terms

require_shell()

st.title("What model does the sample support?", anchor=False)
report = results.report()
terms.equation(report)
checks.offers(report)

of_terms, new_rows, of_checks, one_effect, opinions = st.tabs(
    ["Terms", "Predict", "Is something missing?", "One effect", "Second opinions"],
    key="model_view",
    on_change="rerun",
)
if of_terms.open:
    with of_terms:
        terms.coefficients(report)
        terms.terms(report)
if new_rows.open:
    with new_rows:
        predict.new_rows(report)
if of_checks.open:
    with of_checks:
        checks.residual_checks(report)
if one_effect.open:
    with one_effect:
        focus.one_coefficient(report)
if opinions.open:
    with opinions:
        terms.second_opinions(report)
