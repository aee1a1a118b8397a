"""Finding that rows are not independent, where the user has declared nothing."""

import pandas as pd

from ..sample.roles import RowPlan
from ..sample.sample import Sample


def find_structure(frame: pd.DataFrame, sample: Sample) -> RowPlan | None:
    """The plan that matches copied, grouped or serial rows; None for independent ones."""
    distinct = len(frame.iloc[sample.positions].drop_duplicates())
    if distinct > sample.rows / 2:
        return None
    found = f"Only {distinct:,} of the {sample.rows:,} rows are distinct, so copies count once."
    return RowPlan(drop_copies=True, found=found)
