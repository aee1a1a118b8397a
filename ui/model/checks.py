"""What the recommended model leaves over, and one click to mend it."""

import streamlit as st

from core.report.figures import diagnostics as charts
from core.report.figures.calibration import calibration
from core.report.report import Report
from ui.common import state
from ui.common.widgets import bullets, escape, say, show_chart, show_charts

_MOST_FUNCTIONS = 2  # more tend to be the same bend again


def offers(report: Report) -> None:
    """Changes that would fit better, and the way back from terms that were added."""
    found, words = report.diagnostics, report.diagnostics_wording
    added = report.sample.settings.extra_terms
    reasons: list[str] = []
    actions: dict[str, dict[str, object]] = {}
    if found.log_advice:
        reasons.append(words.log_advice)
        actions["Predict the log"] = {"log_response": True}
    for one in [one for one in found.omissions.found if not one.offered][:_MOST_FUNCTIONS]:
        reasons.append(words.omission(one))
        actions[f"Add {one.term.name}"] = {"extra_terms": (*added, one.recipe)}
    if added:
        actions["Remove the added terms"] = {"extra_terms": ()}
    if not actions:
        return
    with st.container(border=True):
        if reasons:
            st.markdown(":orange[:material/lightbulb:] **It could fit better**")
            bullets(reasons)
        if added:
            st.caption("Terms added after seeing the results flatter the expected error a little.")
        with st.container(horizontal=True):
            for action, changes in actions.items():
                st.button(escape(action), on_click=state.change_settings, kwargs=changes)


def residual_checks(report: Report) -> None:
    found, words = report.diagnostics, report.diagnostics_wording
    if not found.has_residuals:
        say(words.by_least_squares, "The fit is exact, so there are no residuals to check.")
        return
    st.caption(
        "A residual is what the model missed in one row. If it has used all that the predictors "
        f"offer, the residuals show no pattern. {words.by_least_squares}"
    )
    grid = st.grid(3, min_column_width=250, border=True)
    with grid.cell():
        _status("Unused columns and functions", bool(found.omissions.found))
        passed_over = [words.omission(one) for one in found.omissions.found if one.offered]
        say(words.omissions, *passed_over[:1])
    with grid.cell():
        _status("Curvature (RESET test)", found.reset.found if found.reset else None)
        say(words.reset)
    with grid.cell():
        _status("Rows that alone move the answer", bool(found.influential_rows))
        if found.influential_rows:
            bullets(words.influence(row) for row in found.influential_rows)
            st.caption("Correct a row that is a mistake. Keep one that is real.")
        else:
            say("No single row moves the coefficients or the error by much.")
    if report.sample.outcome:
        if found.discrimination:
            show_chart(calibration(found.discrimination), "calibration")
        return
    _plots(report)
    st.subheader("The paper's residual check", anchor=False)
    say(words.paper_check)


def _status(title: str, flagged: bool | None) -> None:
    icons = {True: ":orange[:material/warning:]", False: ":green[:material/check_circle:]"}
    st.markdown(f"{':gray[:material/remove:]' if flagged is None else icons[flagged]} **{title}**")


def _plots(report: Report) -> None:
    found, sample = report.diagnostics, report.sample
    first = {"normal_plot": charts.normal_plot(found)}
    if report.model.terms:
        first = {"residuals_by_prediction": charts.residuals_by_prediction(found)} | first
    show_charts(**first)
    if sample.units.structure == "serial":
        show_chart(charts.residuals_in_order(found), "residuals_in_order")

    suspects = [one.term for one in found.omissions.found]
    columns = [term for term in sample.terms if term.function in ("column", "factor")]
    products = [term for term in suspects if term.function == "product"]
    terms = {term.name: term for term in [*products, *columns]}
    lead = next(iter([*suspects, *report.model.terms, *columns]))
    first_shown = list(terms).index(lead.name if lead.name in terms else lead.sources[0])
    name = st.selectbox("Plot the residuals against", list(terms), first_shown, width=320)
    show_chart(charts.residuals_by_term(found, terms[name]), "residuals_by_term")
