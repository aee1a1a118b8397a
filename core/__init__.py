"""SampleCheck as a library."""

from .errors import InputError
from .sample.simulate import Simulation, simulate
from .tables import Table, read_table

__all__ = [
    "InputError",
    "Simulation",
    "Table",
    "read_table",
    "simulate",
]
