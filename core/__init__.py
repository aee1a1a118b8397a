"""SampleCheck as a library."""

from .errors import InputError
from .tables import Table, read_table

__all__ = [
    "InputError",
    "Table",
    "read_table",
]
