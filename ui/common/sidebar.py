"""The settings of a check: the response and predictors in view, the rest folded away."""

from contextlib import suppress

import streamlit as st

from core.errors import InputError
from core.models.procedures import PROCEDURES
from core.phrases import named
from core.sample.roles import RowPlan
from core.settings import FUNCTIONS, MAX_LAGS, MAX_SUBSAMPLES, Settings
from ui.common import results, state
from ui.common.choices import default_predictors
from ui.common.state import setting
from ui.common.widgets import escape

STRATA_HELP = "The parts of a survey that were sampled apart. Groups may be numbered anew in each."
_MOST_CHIPS = 40  # a longer list of predictors is shown as "all"
_FUNCTIONS = {
    "square": "Squares",
    "cube": "Cubes",
    "log": "Logs",
    "sqrt": "Roots",
    "inverse": "Inverses",
    "product": "Products of pairs",
}
_QUESTIONS = {"new_groups": "New groups", "same_groups": "The same groups"}


def settings_controls() -> None:
    settings, names = state.settings(), list(state.columns())
    others = [name for name in names if name != settings.response]
    st.selectbox("Response: what to predict", names, **state.response_box("response"))
    _outcome(settings)
    plan = results.row_plan() or RowPlan()
    with st.container(gap="xsmall"):
        _predictors(settings, others, plan)
    _procedure(settings)
    with st.expander("Bends and forced terms"):
        _terms(settings, others)
    with st.expander("Weights, groups and time"):
        _rows(settings, others, plan)
    with st.expander("Fine tuning"):
        _search(others)


def if_empty(role: str, plan: RowPlan) -> str:
    """What the box of a role says while the visitor has put no column in it."""
    found = "File order" if role == "time" and plan.in_file_order else getattr(plan, role, None)
    return f"{found} (found)" if found else "None"


def _predictors(settings: Settings, others: list[str], plan: RowPlan) -> None:
    others = [name for name in others if name not in plan.ignored]
    usable = [
        name for name in default_predictors(settings, state.columns()) if name not in plan.ignored
    ]
    too_many = len(usable) > _MOST_CHIPS
    shown = settings.predictors if settings.predictors is not None else [] if too_many else usable

    def choose(names: list[str]) -> None:
        unlisted = [name for name in state.predictors() if name in plan.ignored]
        state.change_settings(predictors=None if too_many and not names else names + unlisted)

    st.multiselect(
        "Predictors: what to predict it from",
        others,
        placeholder=f"All {len(usable):,} usable columns" if too_many else "Choose columns",
        help="The candidates. The check finds out how many of them your sample can support.",
        **state.control("predictors", [n for n in shown if n not in plan.ignored], choose),
    )
    if plan.ignored:
        labelled = "groups" if plan.group in plan.ignored else "copies"
        st.caption(escape(f"Not {named(plan.ignored)}: it only labels the {labelled}."))


def _procedure(settings: Settings) -> None:
    st.selectbox(
        "How will you fit the model?",
        PROCEDURES,
        format_func=lambda name: PROCEDURES[name].question,
        help="The rows needed depend on it. The curve of K1 and S1 is always that of adding the "
        "best predictor first (forward selection).",
        **setting("procedure"),
    )
    with suppress(InputError):
        if results.sample().procedure.name != settings.procedure:
            st.caption("Every predictor is always kept, so this is checked as a fixed model.")


def _outcome(settings: Settings) -> None:
    """For a response with two values."""
    with suppress(InputError):
        if outcome := results.sample().outcome:
            st.selectbox(
                "The event: the value whose chance is predicted",
                sorted([outcome.event, outcome.other]),
                **state.control(
                    f"event {settings.response}",
                    outcome.event,
                    lambda value: state.change_settings(event=value),
                ),
            )


def _terms(settings: Settings, others: list[str]) -> None:
    st.pills(
        "Also try, for each numeric predictor",
        FUNCTIONS,
        selection_mode="multi",
        format_func=_FUNCTIONS.__getitem__,
        help="These let the model bend. Every extra candidate raises the rows needed.",
        **setting("functions"),
    )
    if settings.extra_terms:
        added = list(settings.extra_terms)
        st.multiselect(
            "Single terms that you added",
            added,
            format_func=lambda term: f"{term[0]} of {' and '.join(term[1:])}",
            **setting("extra_terms"),
        )
    st.checkbox(
        "Plain column first",
        help="A square, cube or product may enter only after the columns it is made of.",
        **setting("hierarchy"),
    )
    st.checkbox(
        "Predict the log of the response",
        help="Suits a positive response whose errors grow with its size, such as a price.",
        **setting("log_response"),
    )
    if settings.log_response:
        st.checkbox("Add 1 first", help="For a count that can be 0.", **setting("plus_one"))
    elif state.table().frame[settings.response].iloc[:1000].nunique() == 2:
        st.checkbox(
            "Fit a straight line, not a logistic model",
            help="A linear probability model. Its chances can fall outside 0 to 100%.",
            **state.control(
                "family",
                settings.family == "linear",
                lambda linear: state.change_settings(family="linear" if linear else None),
            ),
        )
    st.multiselect(
        "Always keep in the model",
        list(dict.fromkeys([*others, *settings.forced])),  # a saved check may force a function
        placeholder="Nothing",
        help="Such as a treatment or a known confounder. These do not count as chosen terms.",
        **setting("forced"),
    )


def _column(label: str, name: str, others: list[str], help: str, empty: str = "None") -> None:
    st.selectbox(label, others, index=None, placeholder=empty, help=help, **setting(name))


def _rows(settings: Settings, others: list[str], plan: RowPlan) -> None:
    group, time = if_empty("group", plan), if_empty("time", plan)
    _column("Weights", "weights", others, "Sampling weights. A zero removes its row.")
    _column(
        "Group", "group", others, "What related rows share: a school, a patient, a site.", group
    )
    _column("Strata", "strata", others, STRATA_HELP, if_empty("strata", plan))
    _column("Time", "time", others, "A date or a number that puts the rows in order.", time)
    if plan.group or settings.predict_for:
        st.selectbox(
            "Predict for",
            list(_QUESTIONS),
            None,
            format_func=_QUESTIONS.__getitem__,
            placeholder=f"{_QUESTIONS.get(plan.question or '', 'Groups')} (default)",
            help="New groups are harder: the model cannot use a group's own level.",
            **setting("predict_for"),
        )
    st.number_input(
        "Lags",
        0,
        MAX_LAGS,
        help="For forecasting: offer so many earlier values of the response and of each number. "
        "The model is then tested on later rows only.",
        disabled=settings.independent,
        **setting("lags"),
    )
    st.checkbox(
        "Predict changes over time",
        help="Model the change from one time to the next instead of the level (differencing).",
        **setting("difference"),
    )
    st.checkbox(
        "Take the rows as independent",
        help="Otherwise the check looks for copied rows, groups and serial order by itself.",
        disabled=bool(settings.group or settings.time),
        **setting("independent"),
    )


def _search(others: list[str]) -> None:
    st.number_input(
        "Most terms to try", 1, value=None, placeholder="Automatic", **setting("max_terms")
    )
    _column(
        "Test rows (Algorithm 1)",
        "test_rows",
        others,
        "A column that is true, or 1, for the rows to test on. Otherwise a random fifth is used.",
    )
    st.number_input(
        "Sub-samples (Algorithm 3)",
        1,
        MAX_SUBSAMPLES,
        value=None,
        placeholder="Automatic",
        help="The paper draws one. Averaging several gives a steadier curve.",
        **setting("subsamples"),
    )
    st.number_input(
        "Random seed", 0, help="The same seed gives the same answer.", **setting("seed")
    )
    st.button("Reset all settings", on_click=state.reset_settings)
