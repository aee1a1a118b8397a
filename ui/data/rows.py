"""The table's rows: a preview, and those that the check has to leave out."""

import numpy as np
import pandas as pd
import streamlit as st

from core.arrays import Ints
from core.errors import ColumnError, InputError
from core.phrases import listed
from core.sample.variables import without_missing_codes
from core.tables.origin import file_row
from ui.common import results, state
from ui.common.widgets import escape, say
from ui.data.remedies import show_with_remedy

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 100


def preview() -> None:
    frame = state.table().frame
    shown = without_missing_codes(frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS], state.settings())
    rows = pd.Index([file_row(frame, position) for position in range(len(shown))])
    st.dataframe(shown.set_axis(rows), height=min(36 + 35 * len(shown), 250), placeholder="")
    cuts = [
        f"{some:,} of {every:,} {what}"
        for some, every, what in zip(shown.shape, frame.shape, ("rows", "columns"), strict=True)
        if some < every
    ]
    part = f"The first {listed(cuts)}. " if cuts else ""
    st.caption(part + "Rows are numbered as in your file." * (state.visit().source == "file"))


def lost_rows() -> None:
    frame, settings = state.table().frame, state.settings()
    try:
        lost = results.sample().lost_rows
    except InputError as error:
        if isinstance(error, ColumnError):
            st.caption("This can be counted once the column in doubt, above, is settled.")
        else:
            show_with_remedy(error)
        return
    if not lost:
        say(f"None: all {len(frame):,} rows have a value in every column in use.")
        return
    reasons = np.bincount(np.concatenate(list(lost.values())), minlength=len(frame))
    st.markdown(
        f"**{np.count_nonzero(reasons):,} of {len(frame):,} rows** cannot be used, which leaves "
        f"{np.count_nonzero(reasons == 0):,}. A row needs a value in every column in use."
    )
    costs = pd.DataFrame(
        [
            (name, len(rows), int((reasons[rows] == 1).sum()), _row_list(frame, rows))
            for name, rows in sorted(lost.items(), key=lambda item: -len(item[1]))
        ],
        columns=["Column", "Rows it costs", "Regained without it", "Which rows"],
    )
    st.dataframe(costs, hide_index=True)
    others = costs[costs["Column"] != settings.response]
    if len(others) and others["Regained without it"].max() >= 0.1 * len(frame):
        name = others.nlargest(1, "Regained without it")["Column"].iloc[0]
        st.caption(escape(f'To get rows back, set the role of "{name}" to "Not used" above.'))


def _row_list(frame: pd.DataFrame, positions: Ints) -> str:
    rows = ", ".join(str(file_row(frame, position)) for position in np.sort(positions)[:200])
    return rows + (f" and {len(positions) - 200:,} more" if len(positions) > 200 else "")
