"""The simulator's controls, shared by the Lab and by the sidebar's simulated data source."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

import streamlit as st

from core.report.wording.verdict import PAPER
from core.sample.simulate import PATTERNS, Simulation

T = TypeVar("T")

MAX_SEED = 999_999

_TENTHS = [tenths / 10 for tenths in range(21)]
_CORRELATIONS = [*_TENTHS[:10], 0.95]

# Label, stops and explanation. A link can hold only the stops, which bounds the work it asks for.
_CONTROLS: dict[str, tuple[str, Sequence[Any], str]] = {
    "rows": (
        "Rows",
        (12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 600, 1000, 2000),
        "The sample size, N.",
    ),
    "candidates": ("Candidates", range(1, 51), "The terms (predictors) to choose from."),
    "true_terms": ("Real terms", range(21), "How many candidates truly affect the response."),
    "noise": (
        "Noise",
        (*_TENTHS[1:9], 1.0, 1.2, 1.5, 2.0, 3.0, 5.0),
        "Random scatter in the response. At 1 it is as large as the signal (R² 0.5).",
    ),
    "prevalence": (
        "Yes/no response: share of events",
        (0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5),
        "0: the response is a number. Above 0 it is yes or no, the model is logistic, and errors "
        "are Brier scores. A noise of 1 then gives an AUC near 0.86, and 2 near 0.73.",
    ),
    "pattern": (
        "Pattern of effects",
        PATTERNS,
        "**equal**: the real terms matter equally. **tapering**: each matters less than the one "
        "before. **dense**: every other candidate has a small effect too.",
    ),
    "correlation": ("Correlation", _CORRELATIONS, "Between any two candidates."),
    "curvature": (
        "Curvature",
        _TENTHS[:11],
        "The share of the signal that lies in x1². Above 0, x1² is one more real term, and every "
        "square is a candidate, which doubles their number. Not for a yes/no response.",
    ),
    "predictor_noise": (
        "Noise on the candidates",
        _TENTHS,
        "Error in measuring each candidate. At 1 it is as large as the candidate's own spread.",
    ),
    "weight_spread": ("Unequal weights", _TENTHS, "The standard deviation of the log weights."),
    "cluster_size": ("Rows per cluster", range(1, 31), "Such as pupils per class. 1: no clusters."),
    "icc": (
        "Likeness within a cluster",
        _CORRELATIONS,
        "The intraclass correlation (ICC). It matters with two or more rows per cluster.",
    ),
    "autocorrelation": (
        "Likeness to the previous row",
        _CORRELATIONS,
        "AR(1) correlation, as in a time series.",
    ),
}
_WORDS = f"""
- **Candidates** are the predictors on offer, and **terms** are those in the model. A **real** one
  truly affects the response; **garbage** does not.
- **Error** is the mean squared miss: on the **fitted** rows, on rows **held out** of the fit, or
  (the **true** error) on unlimited new rows. The **noise floor** is the best true error possible.
- **K1** is the number of terms at which the held-out error stops falling; **S1** is that error.
- **R** is 1 for perfect predictions, and 0 for ones no better than the average.
- The **F test** is the usual test of whether one more term helps. It keeps terms while p < 0.05.
- **The paper** is *{PAPER}*. Its Figure 5 shows three shapes of the held-out error, (a) to (c).
"""
_MODEL = ("prevalence", "pattern", "correlation", "curvature", "predictor_noise")
_STRUCTURE = ("weight_spread", "cluster_size", "icc", "autocorrelation")
_DEFAULTS = asdict(Simulation())


def simulation_controls(
    prefix: str = "sim_", *, in_url: bool = False, on_slide: Callable[[], None] | None = None
) -> Simulation:
    """Draw the controls where the caller stands. Each key is the prefix plus the field's name."""

    def draw(fields: tuple[str, ...]) -> None:
        for field in fields:
            off = field == "curvature" and bool(st.session_state.get(prefix + "prevalence"))
            redraw = None if field == "prevalence" else on_slide  # it changes another control
            _control(field, key=prefix + field, on_change=redraw, disabled=off, **kept(in_url))

    def is_set(field: str) -> bool:
        key, default = prefix + field, _DEFAULTS[field]
        return key in st.query_params or st.session_state.get(key, default) != default

    with st.container(horizontal=True, key="main_sliders"):  # two abreast on a phone
        draw(("rows", "candidates", "true_terms", "noise"))
    for title, fields in (("The model", _MODEL), ("Weights, clusters, time", _STRUCTURE)):
        # Even folded away, each slider slows every redraw, so untouched ones are left out.
        with st.expander(title, key=prefix + title, on_change="rerun") as section:
            if section.open or any(map(is_set, fields)):
                draw(fields)
    seed_control(prefix + "seed", in_url=in_url)
    return as_set(prefix)


def as_set(prefix: str) -> Simulation:
    """The simulation that the controls stand at, without drawing them."""
    recipe = {field: st.session_state.get(prefix + field, v) for field, v in _DEFAULTS.items()}
    return Simulation(**recipe | {"curvature": 0.0} if recipe["prevalence"] else recipe)


def _control(field: str, **widget: Any) -> Any:
    label, stops, explanation = _CONTROLS[field]
    if field == "pattern":
        return st.selectbox(label, stops, help=explanation, **widget)
    return st.select_slider(label, stops, _DEFAULTS[field], help=explanation, **widget)


def seed_control(key: str, first: int = 0, *, in_url: bool) -> int:
    """The sample's number, and a button that moves on to the next."""

    def advance() -> None:
        st.session_state[key] = (st.session_state[key] + 1) % (MAX_SEED + 1)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.button("Draw another sample", key=f"{key}_next", on_click=advance)
        seed: int = st.number_input("Seed", 0, MAX_SEED, first, key=key, width=90, **kept(in_url))
    return seed


def choice(label: str, options: Sequence[T], key: str, default: T | None = None, **more: Any) -> T:
    """A row of buttons with one pressed, kept in the address bar. It redraws faster than tabs."""
    pressed = options[0] if default is None else default
    chosen: T = st.segmented_control(
        label, options, default=pressed, required=True, key=key, bind="query-params", **more
    )
    return chosen


def glossary() -> None:
    words = st.expander("What the words mean", key="glossary", on_change="rerun")
    if words.open:
        words.markdown(_WORDS)


def set_controls(simulation: Simulation, prefix: str = "sim_") -> None:
    """Move the controls to this simulation. Call it from a callback, before they are drawn."""
    for field, value in asdict(simulation).items():
        st.session_state[prefix + field] = value


def kept(in_url: bool) -> dict[str, Any]:
    """Widget arguments that keep its value from page to page, in the address bar or not."""
    return {"bind": "query-params"} if in_url else {"persist_state": "session"}
