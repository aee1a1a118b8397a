"""Predictions for new rows: one that is typed, or a file of them."""

from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.models.model import Model
from core.phrases import counted
from core.report.export.spreadsheets import CSV_ENCODING, csv_text
from core.report.export.tables import rows_with_predictions
from core.report.report import Report
from core.report.wording.model import one_prediction
from core.sample.encoder import Input
from core.sample.new_rows import reading_notes
from core.tables import read_table
from ui.common import state
from ui.common.widgets import bullets, escape, say, show_error

_MOST_TYPED = 30  # columns
_SHOWN_ROWS = 1000
_OF_A_VALUE = (
    "Each interval should hold the true value nine times in ten. It comes from the errors on "
    "rows that the model had not seen."
)
_OF_A_CHANCE = (
    "Each prediction is the chance of the event. Its 90% interval says how well the sample pins "
    "that chance down, taking the model's terms as given."
)


def new_rows(report: Report) -> None:
    model = report.model
    st.caption(_OF_A_CHANCE if report.sample.outcome else _OF_A_VALUE)
    if model.encoder.past:
        say("New rows continue your series, so give them in a file with the same columns.")
    elif len(model.encoder.inputs) <= _MOST_TYPED:
        _typed(model)
    _from_file(model)


def _typed(model: Model) -> None:
    st.subheader("One row", anchor=False)
    st.caption("Each box starts at its column's average, or most common value.")
    answer = st.container()  # above the boxes, which may be many
    with st.container(horizontal=True):
        row = {name: _box(each) for name, each in model.encoder.inputs.items()}
    try:
        found = model.predict(pd.DataFrame(row, index=[0])).iloc[0]
    except InputError as error:
        show_error(error)
        return
    answer.markdown(
        f"**{escape(one_prediction(model, found['prediction'], found['low'], found['high']))}**"
    )
    if found["note"]:
        answer.warning(escape(found["note"]), icon=":material/warning:")


def _box(column: Input) -> Any:
    """It starts at the column's usual value."""
    kind = column.kind
    label, key = escape(kind.name), f"new {hash((state.table_key(), kind.name, kind.levels))}"
    if kind.levels:
        return st.selectbox(label, kind.levels, int(column.fill), key=key, width=220)
    if kind.is_date:
        first, usual, last = (
            pd.Timestamp(day, unit="D") for day in (column.low, column.fill, column.high)
        )
        margin = pd.DateOffset(years=20)
        day = st.date_input(label, usual, first - margin, last + margin, key=key, width=220)
        return pd.Timestamp(day) if day else None
    return st.number_input(
        label, value=float(f"{column.fill:.4g}"), format="%g", key=key, width=220
    )


def _from_file(model: Model) -> None:
    st.subheader("A file of rows", anchor=False)
    upload = st.file_uploader("A table with the model's predictors as columns", key="new_rows")
    if upload is None:
        return
    try:
        table = state.cached(
            "new rows",
            lambda: read_table(upload.getvalue(), name=upload.name),
            upload.file_id,
            keep=1,
        )
        predictions = model.predict(table.frame)
    except InputError as error:
        show_error(error)
        return
    result, noted = (
        rows_with_predictions(table.frame, predictions),
        int(predictions["note"].ne("").sum()),
    )
    say(
        f"{counted(len(result), 'row')} predicted.",
        f"Read the note on {noted:,} of them." * (noted > 0),
    )
    bullets(reading_notes(table))
    st.download_button(
        "Predictions (CSV)",
        lambda: csv_text(result).encode(CSV_ENCODING),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
    st.dataframe(result.head(_SHOWN_ROWS), hide_index=True, placeholder="")
