"""Lesson 5."""

from typing import Any

import streamlit as st

from core.settings import Settings
from core.teaching.figures.lessons_size import shortfall, terms_kept
from core.teaching.marking import mark
from core.teaching.sweeps import BASE, VALUES, Sweep, sweep, varied
from ui.lab.charts import show_live
from ui.lab.controls import seed_control
from ui.lab.turns import show_verdict, study
from ui.lessons.screen import IN_URL, lesson

_FINDINGS = {
    "rows": "More rows always help: they find the real terms first, then sharpen them.",
    "noise": "Less noise helps only until the real terms stand out.",
    "candidates": "Every useless candidate is another chance to be fooled.",
}
_PLATEAU = (
    " Below a noise of 1 the line goes flat: the error still shrinks, but so does the best "
    "possible error that it is held against."
)
_ONE_SAMPLE = (
    "A researcher cannot see that, and must judge from one sample. The verdict on this one:"
)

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
    screen.conclude(_FINDINGS[setting], _evidence(found, value))
    simulation = varied(setting, value, seed)
    with screen.conclusion:
        show_verdict(simulation, lambda: mark(simulation), _ONE_SAMPLE, brief=True)


def _swept(setting: str) -> Sweep:
    if setting not in _sweeps:
        _sweeps[setting] = study(
            "sweep",
            setting,
            lambda progress: _sweeps.get(setting) or sweep(setting, progress=progress),
        )
    return _sweeps[setting]


def _evidence(found: Sweep, value: Any) -> str:
    here = found.values.index(value)
    gap = found.shortfall[here]
    where = (
        f"At a noise of {value:g}" if found.setting == "noise" else f"With {value} {found.setting}"
    )
    return (
        f"{where}, the average of {found.repeats} samples keeps {found.k1[here]:.1f} terms, "
        f"{found.real[here]:.1f} of them real. Its true "
        f"shortfall is {gap:.1%}: {'within' if gap <= Settings.tolerance else 'over'} the "
        f"{Settings.tolerance:.0%} that counts as enough.{_PLATEAU * (found.setting == 'noise')}"
    )
