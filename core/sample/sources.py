"""Examples and simulated samples as tables that, like files, remember where they came from.

Their `Origin` has no SHA-256, and its one option says how to make the table again.
"""

from dataclasses import asdict

import pandas as pd

from ..errors import InputError
from ..tables import Table
from ..tables.origin import Origin, remember
from .examples import EXAMPLES
from .simulate import Simulation, simulate


def example_table(name: str) -> Table:
    """One of the dashboard's worked examples, by its short name."""
    if name not in EXAMPLES:
        raise InputError(f'There is no example "{name}". Choose from {", ".join(EXAMPLES)}.')
    return _table(EXAMPLES[name].frame, example_origin(name))


def simulated_table(simulation: Simulation) -> Table:
    return _table(simulate(simulation).frame, simulation_origin(simulation))


def example_origin(name: str) -> Origin:
    return Origin(EXAMPLES[name].title, "", {"example": name}, ())


def simulation_origin(simulation: Simulation) -> Origin:
    """The whole recipe is kept, so that a later change of defaults cannot alter the sample."""
    defaults = asdict(Simulation())
    recipe = {key: type(defaults[key])(value) for key, value in asdict(simulation).items()}
    return Origin("Simulated sample", "", {"simulation": recipe}, ())


def _table(frame: pd.DataFrame, source: Origin) -> Table:
    remember(frame, source, range(1, len(frame) + 1), {}, {})
    return Table(frame, name=source.name)
