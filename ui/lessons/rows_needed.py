"""Lesson 5."""

import streamlit as st

from core.settings import Settings
from core.teaching.conclusions import of_one_sample, of_sweep
from core.teaching.figures.lessons_size import shortfall, terms_kept
from core.teaching.marking import mark
from core.teaching.sweeps import BASE, VALUES, Sweep, sweep, varied
from ui.lab.charts import show_live
from ui.lab.controls import seed_control
from ui.lab.turns import show_verdict, study
from ui.lessons.screen import IN_URL, lesson

# The sweeps depend on nothing that a visitor enters, so one server computes each only once.
_sweeps: dict[str, Sweep] = {}


def show() -> None:
    screen = lesson(
        "What makes a sample large enough?",
        f"Start from {BASE.rows} rows, {BASE.candidates} candidates ({BASE.true_terms} of them "
        "real) and noise as large as the signal. Then change one thing at a time.",
        r"""
        \text{shortfall} = \frac{E - F}{\min(F,\ V - F)}
        E - F \approx F \cdot \frac{k + 1}{N}
        """,
        "E is the model's true error, F the best that unlimited rows could do, and V the variance "
        "of the response. The second line holds once the right k terms are found. When R² is "
        "above 0.5, F is the smaller divisor and cancels, leaving (k + 1)/N whatever the noise. "
        "If you have an acceptable error in mind, give it to the check: then less noise does help.",
    )
    with screen.controls:
        setting = st.radio(
            "Change the", list(VALUES), horizontal=True, key="enough_change", **IN_URL
        )
        value = st.select_slider(
            setting.capitalize(),
            VALUES[setting],
            getattr(BASE, setting),
            key=f"enough_{setting}",
            **IN_URL,
        )
        seed = seed_control("enough_seed", in_url=True)
        found = _swept(setting)
    with screen.picture:
        show_live(
            terms_kept=terms_kept(found, value),
            shortfall=shortfall(found, value, Settings.tolerance),
        )
    screen.conclude(*of_sweep(found, value, Settings.tolerance))
    simulation = varied(setting, value, seed)
    marked = mark(simulation)
    own = marked.truth.shortfall(marked.true_error[marked.curves.k1])
    with screen.conclusion:
        opening = of_one_sample(found, value, own, Settings.tolerance)
        show_verdict(simulation, lambda: marked, opening, brief=True)


def _swept(setting: str) -> Sweep:
    if setting not in _sweeps:
        _sweeps[setting] = study(
            "sweep",
            setting,
            lambda progress: _sweeps.get(setting) or sweep(setting, progress=progress),
        )
    return _sweeps[setting]
