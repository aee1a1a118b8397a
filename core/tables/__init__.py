"""Files to a DataFrame."""

from .read import read_table
from .table import ReadError, Table

__all__ = ["ReadError", "Table", "read_table"]
