"""Times on a clock or a stopwatch, as numbers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .marks import FEW_CODES
from .numbers import Numbers
from .spellings import DURATION, matches, means_missing, without


def read_durations(cells: pa.Array) -> Numbers | None:
    """None unless most cells are times, and too varied to be shifts or dilutions such as 1:20."""
    words = cells.unique().drop_null()
    timed = matches(words, DURATION)
    if timed.sum() <= min(FEW_CODES, (len(cells) - cells.null_count) / 2) or timed.mean() <= 0.5:
        return None
    blank = means_missing(cells)
    parts = pc.extract_regex(pc.replace_substring(without(cells, blank), ",", "."), DURATION)
    read = ~np.asarray(parts.is_null())

    def part(name: str) -> np.ndarray:
        text = parts.field(name)
        return np.asarray(without(text, ~matches(text, r"\d")).cast(pa.float64()).fill_null(0))

    # Without hours, 12:30 is 12.5 of a unit that the file does not name.
    has_hours = matches(parts.field("hours"), r"\d").any()
    values = 86_400 * part("days") + 3600 * part("hours") + 60 * part("minutes") + part("seconds")
    values = values * np.where(matches(cells, "^-"), -1, 1) / (1 if has_hours else 60)
    change = "Times were read as seconds" if has_hours else "Times such as 12:30 were read as 12.5"
    stray = ~read & ~blank & np.asarray(cells.is_valid())
    return Numbers(
        np.where(read, values, np.nan), stray, True, None, (change,), cells.filter(blank)
    )
