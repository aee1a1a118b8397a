"""The simulator's controls, shared by the Lab and by the sidebar's simulated data source."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from core.sample.simulate import PATTERNS, Simulation

ROWS = (12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 600, 1000, 2000)
NOISE = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0, 1.2, 1.5, 2.0, 3.0, 5.0)
MAX_CANDIDATES = 50
MAX_SEED = 999_999

_PATTERN_HELP = (
    "**equal**: the real terms matter equally. **tapering**: each matters less than the one "
    "before. **dense**: every other candidate has a small effect too."
)


def simulation_controls(prefix: str = "sim_", *, in_url: bool = False) -> Simulation:
    """Draw the controls where the caller stands. Each key is the prefix plus the field's name."""
    default = Simulation()

    def widget(field: str) -> dict[str, Any]:
        return {"key": prefix + field} | kept(in_url)

    def slider(label: str, field: str, low: Any, high: Any, step: Any, help: str) -> None:
        st.slider(label, low, high, getattr(default, field), step, help=help, **widget(field))

    st.select_slider("Rows", ROWS, default.rows, help="The sample size, N.", **widget("rows"))
    slider("Candidates", "candidates", 1, MAX_CANDIDATES, 1, "Predictors to choose from.")
    slider("Real terms", "true_terms", 0, 20, 1, "How many candidates truly affect the response.")
    st.select_slider(
        "Noise",
        NOISE,
        default.noise,
        help="Random scatter in the response. At 1 it is as large as the signal (R² 0.5).",
        **widget("noise"),
    )
    with st.expander("The model"):
        st.selectbox("Pattern of effects", PATTERNS, help=_PATTERN_HELP, **widget("pattern"))
        slider("Correlation", "correlation", 0.0, 0.9, 0.1, "Between any two candidates.")
        slider(
            "Curvature",
            "curvature",
            0.0,
            1.0,
            0.1,
            "The share of the signal that lies in x1². Above 0, every square is a candidate too.",
        )
        slider(
            "Noise on the predictors",
            "predictor_noise",
            0.0,
            2.0,
            0.1,
            "Error in measuring each predictor. At 1 it is as large as the predictor's own spread.",
        )
    with st.expander("Weights, clusters, time"):
        slider("Unequal weights", "weight_spread", 0.0, 2.0, 0.1, "The spread of the log weights.")
        slider("Rows per cluster", "cluster_size", 1, 30, 1, "Such as pupils per class. 1: none.")
        slider(
            "Likeness within a cluster",
            "icc",
            0.0,
            0.95,
            0.05,
            "The intraclass correlation (ICC). It matters with two or more rows per cluster.",
        )
        slider(
            "Likeness to the previous row",
            "autocorrelation",
            0.0,
            0.95,
            0.05,
            "AR(1) correlation, as in a time series.",
        )
    seed_control(prefix + "seed", in_url=in_url)
    return Simulation(**{field: st.session_state[prefix + field] for field in asdict(default)})


def seed_control(key: str, first: int = 0, *, in_url: bool) -> int:
    """The sample's number, and a button that moves on to the next."""

    def advance() -> None:
        st.session_state[key] = (st.session_state[key] + 1) % (MAX_SEED + 1)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.button("Draw another sample", key=f"{key}_next", on_click=advance)
        seed: int = st.number_input("Seed", 0, MAX_SEED, first, key=key, width=90, **kept(in_url))
    return seed


def set_controls(simulation: Simulation, prefix: str = "sim_") -> None:
    """Move the controls to this simulation. Call it from a callback, before they are drawn."""
    for field, value in asdict(simulation).items():
        st.session_state[prefix + field] = value


def kept(in_url: bool) -> dict[str, Any]:
    """Widget arguments that keep its value from page to page, in the address bar or not."""
    return {"bind": "query-params"} if in_url else {"persist_state": "session"}
