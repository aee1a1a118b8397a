"""The table's rows: a preview, their gaps, and those that the check has to leave out."""

from contextlib import suppress

import numpy as np
import pandas as pd
import streamlit as st

from core.arrays import Ints
from core.errors import ColumnError, InputError
from core.phrases import listed
from core.report.figures.gaps import gap_pattern
from core.sample.missing_codes import CodeInDoubtError, missing_pairs, without_codes
from core.tables.origin import file_row
from ui.common import results, state
from ui.common.widgets import escape, say, show_chart
from ui.data.remedies import codes, show_with_remedy

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 100
_RULES = {"fill": "Keep them, and fill the gaps", "drop": "Leave them out"}


def preview() -> None:
    frame = state.table().frame
    shown = without_codes(frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS], missing_pairs(codes()))
    rows = pd.Index([file_row(frame, position) for position in range(len(shown))])
    st.dataframe(shown.set_axis(rows), height=min(36 + 35 * len(shown), 250), placeholder="")
    cuts = [
        f"{some:,} of {every:,} {what}"
        for some, every, what in zip(shown.shape, frame.shape, ("rows", "columns"), strict=True)
        if some < every
    ]
    part = f"The first {listed(cuts)}. " if cuts else ""
    st.caption(part + "Rows are numbered as in your file." * (state.visit().source == "file"))


def gaps() -> None:
    """The picture of the gaps and the choice of what to do about them, where there are any."""
    frame, missing = state.table().frame, missing_pairs(codes())
    chart = state.cached("gaps", lambda: gap_pattern(without_codes(frame, missing)), missing)
    if chart is None:
        return
    show_chart(chart, "gaps")
    st.radio(
        "Rows with a gap in a predictor",
        _RULES,
        format_func=_RULES.__getitem__,
        horizontal=True,
        help="A gap is filled in from the row's other predictors, never from the response. A row "
        "with no response is always left out.",
        **state.setting("gaps"),
    )
    with suppress(InputError):  # it is shown below
        notes = results.sample().notes
        say(*(note.text for note in notes if note.kind == "gaps filled"))


def lost_rows() -> None:
    frame, settings = state.table().frame, state.settings()
    try:
        sample = results.sample()
    except InputError as error:
        if isinstance(error, ColumnError | CodeInDoubtError):
            st.caption("This can be counted once the column in doubt, above, is settled.")
        else:
            show_with_remedy(error)
        return
    lost, read = sample.lost_rows, len(frame)
    if sample.rows == read:
        say(f"None: the verdict uses all {read:,} rows.")
        return
    count = read - sample.rows
    st.markdown(
        f"**{count:,} of {read:,} rows** {'is' if count == 1 else 'are'} left out, so the verdict "
        f"uses {sample.rows:,}."
    )
    reasons = np.bincount(np.concatenate([np.zeros(0, int), *lost.values()]), minlength=read)
    if len(rest := np.setdiff1d(np.flatnonzero(reasons == 0), sample.positions)):
        why = ["it repeats another"] * sample.plan.drop_copies
        why += ["there is no earlier time to compare it with"] * (
            settings.difference or not sample.plan.drop_copies
        )
        say(f"Left out because {' or '.join(why)}: row {_row_list(frame, rest, 20)}.")
    if not lost:
        return
    costs = pd.DataFrame(
        [
            (name, len(rows), int((reasons[rows] == 1).sum()), _row_list(frame, rows))
            for name, rows in sorted(lost.items(), key=lambda item: -len(item[1]))
        ],
        columns=["Column", "Rows it costs", "Regained without it", "Which rows"],
    )
    st.dataframe(costs, hide_index=True)
    say(*(note.text for note in sample.notes if note.kind == "unlike rows"))
    others = costs[costs["Column"] != settings.response]
    if len(others) and others["Regained without it"].max() >= 0.1 * len(frame):
        name = others.nlargest(1, "Regained without it")["Column"].iloc[0]
        st.caption(escape(f'To get rows back, set the role of "{name}" to "Not used" above.'))


def _row_list(frame: pd.DataFrame, positions: Ints, most: int = 200) -> str:
    rows = ", ".join(str(file_row(frame, position)) for position in np.sort(positions)[:most])
    return rows + (f" and {len(positions) - most:,} more" if len(positions) > most else "")
