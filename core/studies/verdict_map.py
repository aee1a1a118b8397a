"""The verdict over a grid of rows and noise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from ..check import Stages
from ..errors import InputError
from ..progress import Progress, silent
from ..sample.simulate import Simulation, simulate
from ..teaching.repeat import replicas, run_each

ROWS = (20, 50, 150, 400, 1000)
NOISE = (0.3, 0.7, 1.5, 3.0, 5.0)
NO_VERDICT = "no verdict"
TOO_FEW = "too few rows to tell"  # "no signal", where a useful one is not ruled out
# From worst to best, so that a cell can be summed up by its middle sample.
RANKED = (NO_VERDICT, "no signal", TOO_FEW, "insufficient", "borderline", "sufficient")


@dataclass(frozen=True, eq=False)
class VerdictMap:
    rows: tuple[int, ...]
    noise: tuple[float, ...]
    counts: dict[tuple[int, float], Counter[str]]  # by rows and noise

    def typical(self, rows: int, noise: float) -> str:
        """The median verdict; of two in the middle, the worse."""
        verdicts = sorted(self.counts[rows, noise].elements(), key=RANKED.index)
        return verdicts[(len(verdicts) - 1) // 2]


def map_verdicts(
    simulation: Simulation,
    repeats: int = 3,
    *,
    rows: Sequence[int] = ROWS,
    noise: Sequence[float] = NOISE,
    jobs: int | None = None,
    progress: Progress = silent,
) -> VerdictMap:
    """Check `repeats` samples in each cell. Cells share their seeds, so neighbours compare well."""
    cells = list(product(rows, noise))
    recipes = [
        replace(replica, rows=size, noise=level)
        for replica in replicas(simulation, repeats)
        for size, level in cells
    ]
    verdicts = run_each(_verdict, recipes, jobs, progress)
    counts = {cell: Counter(verdicts[start :: len(cells)]) for start, cell in enumerate(cells)}
    return VerdictMap(tuple(rows), tuple(noise), counts)


def _verdict(simulation: Simulation) -> str:
    simulated = simulate(simulation)
    try:
        found = Stages(simulated.frame, simulated.settings).assessment
    except InputError:  # such as a single cluster
        return NO_VERDICT
    return TOO_FEW if found.too_few_to_tell else found.verdict or NO_VERDICT
