"""What each part of the rehearsal is worth on the real tuning tables.

python -m benchmarks.calibration --tuning    # finds the true rows needed
python -m benchmarks.calibration.ablation    # both take --procedure

The same pilots are run without one part at a time, and the corrections are fitted afresh to each.
"""

import argparse
import math
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from core import InputError, Settings
from core.arrays import TINY
from core.check import Stages
from core.models.procedures import PROCEDURES
from core.sufficiency import forecast, learning, miniature, pilot
from core.sufficiency.assess import assess
from core.sufficiency.corrections import FITTED

from ..speed.timing import heading, row
from .fit import centre_loss, fitted, rescored
from .measures import median_factor
from .populations import Real
from .scenarios import TUNING
from .study import CACHE, signs_of

_MULTIPLES = (0.25, 0.5, 1, 2)

# What to put in place of which name, to do without each part.
PARTS: dict[str, tuple[Any, str, Any]] = {
    "larger models in the average": (pilot, "_PATIENCE", TINY),
    "an R² above the held-out one": (forecast, "_best_r2", lambda held_out, _: max(held_out, 0.01)),
    "rare rows drawn more often": (miniature, "PER_PARAMETER", 0),
    "a small draw's crowding": (pilot, "crowding", lambda *_: 1.0),
    "a draw's luck": (miniature.Miniature, "luck", lambda *_: 0.0),
    "the cap on one draw": (learning, "_WILDEST", math.inf),
    "further rehearsals": (learning, "_MORE", 0),
    "an awaited factor": (forecast, "awaited_factor", lambda *_: None),
}


def _pilots(population: Real, needed: int, procedure: str) -> Iterator[dict[str, Any]]:
    settings, rng = Settings("y", independent=True, procedure=procedure), np.random.default_rng(4)
    for multiple in _MULTIPLES:
        try:
            stages = Stages(population.table(round(needed * multiple), rng), settings)
            sample, curves = stages.sample, stages.curves
            known = {"needed": needed, "multiple": multiple, "rows": sample.rows, "weight": 1.0}
            known["wide"] = population.is_wide
            for part in ("nothing", *PARTS):
                with patch.object(*PARTS[part]) if part in PARTS else nullcontext():
                    yield known | signs_of(assess(sample, curves)) | {"without": part}
        except InputError:
            continue


def _run(population: Real, needed: int, procedure: str) -> pd.DataFrame:
    return pd.DataFrame(_pilots(replace(population), needed, procedure))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--procedure", choices=PROCEDURES, default="forward")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    tuning = pd.read_csv(CACHE / f"tuning-{options.procedure}.csv")
    needed = tuning.groupby("population")["needed"].first()
    tables = [each for each in TUNING if isinstance(each, Real)]
    runs = (delayed(_run)(each, needed[each.name], options.procedure) for each in tables)
    records = pd.concat(Parallel(options.jobs)(runs), ignore_index=True)
    records.to_csv(CACHE / f"ablation-{options.procedure}.csv", index=False)

    heading("without", "loss", "on wide tables", "median factor off")
    whole = None
    for part, own in records.groupby("without", sort=False):
        said = rescored(own, fitted(own, FITTED, centre_loss))
        losses = np.array([centre_loss(said), centre_loss(said[said["wide"]])])
        whole = losses if whole is None else whole
        row(part, *(f"{each:+.1%}" for each in losses / whole - 1), f"{median_factor(said):.2f}")


if __name__ == "__main__":
    main()
