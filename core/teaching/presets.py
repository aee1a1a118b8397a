"""Recipes that show one thing reliably, whatever the seed."""

from dataclasses import dataclass

from ..sample.simulate import Simulation
from ..validation.rules import Shape


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    simulation: Simulation
    shape: Shape | None  # None for pure noise, whose curve wanders; its verdict is "no signal"


PRESETS = {
    "a": Preset(
        "Falls, then rises",
        "The paper's Figure 5(a): few rows, and many useless candidates.",
        Simulation(),
        "a",
    ),
    "b": Preset(
        "Falls, then level",
        "The paper's Figure 5(b): so many rows that useless terms do little harm.",
        Simulation(rows=600, candidates=12),
        "b",
    ),
    "c": Preset(
        "Falls to the end",
        "The paper's Figure 5(c): every candidate is real, and the rows support them all.",
        Simulation(rows=300, candidates=8, true_terms=8, noise=0.5),
        "c",
    ),
    "noise": Preset(
        "Pure noise",
        "No candidate has anything to do with the response, so any dip is luck.",
        Simulation(true_terms=0),
        None,
    ),
}

# Lesson 2: nearly as many candidates as rows.
OVERFITTING = Simulation(rows=40, candidates=25, seed=2)
# Lesson 4, which varies the number of candidates.
GARBAGE = Simulation(rows=50, candidates=40, true_terms=0, seed=9)
GARBAGE_CANDIDATES = (1, 2, 5, 10, 20, 30, 40, 60)
