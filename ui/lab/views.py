"""The Lab's presets and its three views."""

from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.sample.simulate import Simulation, simulate
from core.studies import figures as study_charts
from core.studies.methods import compare_methods
from core.studies.verdict_map import map_verdicts
from core.teaching.figures import lab as charts
from core.teaching.marking import mark
from core.teaching.presets import PRESETS
from ui.common.source import use_simulation
from ui.common.widgets import say, show_chart, show_charts, show_error
from ui.lab.charts import show_live
from ui.lab.controls import as_set, choice, set_controls
from ui.lab.turns import charts_first, show_verdict, study

PREFIX = "lab_"
SETTLED = "lab_settled"  # the page was drawn to its end, with one sample and no preset lit

_STUDY_VALUES = 10_000_000  # simulated values in one study, at the most

_METHODS_EXPLAINED = """
Each method picks a number of terms, and the model of that size on all rows is scored against
the truth.

- **Split** tests on a random fifth of the rows, and **leave one out** on each row in turn.
  Both choose the terms afresh without the test rows, and claim S1, the error at K1.
- **Sub-sample** measures D2, how far predictions move when a fifth of the rows is dropped, and adds
  8·D2 to the error on the fitted rows as a penalty. **D2 alone** is the paper's version:
  the lowest D2 of one sub-sample. Both claim the error on the fitted rows.
- **Fixed-order PRESS** leaves out each row, but keeps the terms that all the rows chose.
- The **F test** adds terms while p < 0.05, and claims the residual mean square.
- **Best in hindsight** knows the truth, so nothing on the same path can beat it.

**Bias** compares the claimed error with the true one. **Excess** compares the true error with the
best in hindsight.
"""


def presets(current: Simulation) -> None:
    """They keep the seed, and the one that matches the sliders is lit."""
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="presets"):
        st.markdown("Presets:", width="content")
        for name, preset in PRESETS.items():
            simulation = replace(preset.simulation, seed=current.seed)
            st.button(
                preset.title,
                key=f"preset_{name}",
                help=preset.description,
                type="primary" if simulation == current else "secondary",
                on_click=set_controls,
                args=(simulation, PREFIX),
            )


def on_slide() -> None:
    """Redraw the sample alone where nothing else changes: that spares the browser much work."""
    if st.session_state.get(SETTLED) and not _at_a_preset(as_set(PREFIX)):
        st.rerun("one_sample")


def one_sample(simulation: Simulation) -> None:
    _one_sample()
    st.session_state[SETTLED] = not _at_a_preset(simulation)


def _at_a_preset(simulation: Simulation) -> bool:
    return any(simulation == replace(p.simulation, seed=simulation.seed) for p in PRESETS.values())


@st.fragment(key="one_sample")
def _one_sample() -> None:
    charts_first()
    simulation = as_set(PREFIX)
    try:
        marked = mark(simulation)
    except InputError as error:  # a fragment's errors do not reach the shell
        show_error(error)
        return
    shown = st.container()
    tools = st.container(horizontal=True, vertical_alignment="center")
    logarithmic = tools.toggle("Log scale", key="lab_log", bind="query-params")
    with shown:
        show_live(
            (3, 2),
            lab_error=charts.error_against_truth(marked, logarithmic=logarithmic),
            lab_coefficients=charts.coefficients_against_truth(marked),
        )
    with tools:  # in the fragment: Streamlit forgets a download that a redraw leaves out
        _take_away(simulation)
    with shown:
        say(charts.reading(marked))
        show_verdict(simulation, lambda: marked)


def many_samples(simulation: Simulation) -> None:
    asked = choice("Samples to draw", (100, 200, 500, 1000), "lab_repeats", 200)
    repeats = _within_budget(asked, simulation.rows * _terms(simulation))
    with st.container():
        found = study(
            "lab_methods",
            (simulation, repeats),
            lambda progress: compare_methods(simulation, repeats, progress=progress),
        )
    show_charts(
        spread_of_k1=study_charts.spread_of_k1(found),
        claimed_and_true=study_charts.claimed_against_true(found),
    )
    say(study_charts.comparison_reading(found))
    column = st.column_config.NumberColumn
    table = found.table()
    table[["bias", "regret"]] *= 100
    st.dataframe(
        table,
        column_config={
            "k1_mean": column("Mean K1", format="%.1f"),
            "k1_low": column("Low K1", help="The 10th percentile."),
            "k1_high": column("High K1", help="The 90th percentile."),
            "garbage": column("Garbage terms", format="%.1f"),
            "claimed": column("Claimed error", format="%.3f"),
            "true": column("True error", format="%.3f"),
            "bias": column("Bias", format="%+.0f%%"),
            "regret": column("Excess", format="%.0f%%"),
        },
    )
    st.expander("What the methods are").markdown(_METHODS_EXPLAINED)


def verdicts(simulation: Simulation) -> None:
    repeats = choice("Samples in each cell", (1, 3, 5, 9), "lab_cell", 3)
    # The map sets these two itself, so moving them only moves the outline.
    recipe = replace(simulation, rows=Simulation.rows, noise=Simulation.noise)
    with st.container():
        found = study(
            "lab_map",
            (recipe, repeats),
            lambda progress: map_verdicts(recipe, repeats, progress=progress),
        )
    show_chart(
        study_charts.verdict_map(found, (simulation.rows, simulation.noise)), "rows_and_noise"
    )


def _take_away(simulation: Simulation) -> None:
    st.download_button(
        "Download this sample",
        lambda: simulate(simulation).frame.to_csv(index=False),
        f"simulated-{simulation.seed}.csv",
        "text/csv",
        on_click="ignore",
    )
    if st.button("Send it to the check", on_click=use_simulation, args=(simulation,)):
        st.switch_page("pages/verdict.py")


def _terms(simulation: Simulation) -> int:
    return simulation.candidates * (1 + len(simulation.settings.functions))


def _within_budget(repeats: int, values_each: int) -> int:
    most = _STUDY_VALUES // values_each
    if repeats > most:
        st.caption(f"Samples this large are drawn {most} times at the most.")
    return min(repeats, most)
