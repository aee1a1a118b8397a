"""SampleCheck as a library."""

from .check import check
from .errors import InputError
from .ess.size import effective_size
from .planning.plan import Plan, plan
from .report.report import Report
from .sample.simulate import Simulation, simulate
from .sample.sources import example_table, simulated_table
from .saved import load
from .settings import Settings
from .tables import Table, read_table
from .validation.leave_one_out import leave_one_out

__all__ = [
    "InputError",
    "Plan",
    "Report",
    "Settings",
    "Simulation",
    "Table",
    "check",
    "effective_size",
    "example_table",
    "leave_one_out",
    "load",
    "plan",
    "read_table",
    "simulate",
    "simulated_table",
]
