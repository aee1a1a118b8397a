"""The verdict for a yes/no response, in that field's terms: events, AUC and the Brier score."""

from ...diagnostics.discrimination import Measured
from .verdict import r_squared

AUC = (
    "The AUC is the chance that a row with the event is rated above one without: 1 is perfect, "
    "0.5 a coin toss."
)
SLOPE = "A calibration slope of 1 means that the chances hold; below 1 they are too extreme."


def interval(measured: Measured) -> str:
    return f"{r_squared(measured.low)} to {r_squared(measured.high)}"


def with_interval(measured: Measured) -> str:
    return f"{r_squared(measured.estimate)} ({interval(measured)})"
