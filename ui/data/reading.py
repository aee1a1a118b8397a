"""How the visitor's file was read, and the controls that change it. They outlast a failed read."""

from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.tables import ReadError, Table
from core.tables.origin import origin
from core.tables.table import RawRows
from ui.common import state
from ui.common.widgets import bullets, show_error

_DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
_SEPARATORS[""] = "None: one column"
_DATE_ORDERS = {True: "Day first: 31/12/2024", False: "Month first: 12/31/2024"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "macintosh": "Old Mac",
}


def reading() -> Table | None:
    """The table, under an account of its reading; None, under the reason, when that failed."""
    try:
        table = state.table()
    except InputError as error:
        show_error(error)
        if isinstance(error, ReadError):
            _main_controls(None, error.sheets)
            _more_controls(None, error.top, is_text=not error.sheets)
        return None
    if state.visit().source == "file":
        if table.header_row is not None or table.sheets:
            _main_controls(table, table.sheets)
        # The table's own notes also hold its columns' problems, which are shown with a remedy.
        source = origin(table.frame)
        bullets(source.notes if source else ())
        if table.hidden_rows:
            st.checkbox("Leave out the rows that the sheet hides", **_option("skip_hidden"))
        _more_controls(table, table.top, is_text=table.separator is not None)
    return table


def _option(name: str) -> dict[str, Any]:
    value, file = getattr(state.read_options(), name), state.visit().file
    # Tied to the file, not to its reading, so that a control keeps the focus as it is changed.
    return state.control(
        f"read_{name}",
        value,
        lambda v: state.change_read_options(**{name: v}),
        file and file.sha256,
    )


def _choice(label: str, name: str, choices: dict[Any, str], found: Any = None) -> None:
    automatic = f"{choices[found]} (found)" if found in choices else "Automatic"
    st.selectbox(
        label,
        list(choices),
        index=None,
        format_func=choices.__getitem__,
        placeholder=automatic,
        **_option(name),
    )


def _main_controls(table: Table | None, sheets: tuple[str, ...]) -> None:
    grid = st.grid(3, min_column_width=180)
    if sheets:
        with grid.cell():
            st.selectbox(
                "Sheet",
                sheets,
                index=None,
                placeholder=f"{table.sheet} (found)" if table else "Choose a sheet",
                **state.control("read_sheet", state.read_options().sheet, _change_sheet),
            )
    if table and table.header_row is None:
        return
    with grid.cell():
        st.number_input(
            "Header row",
            0,
            value=None,
            placeholder=f"{table.header_row or 'None'} (found)" if table else "Automatic",
            help="The row that holds the column names, as your file counts it. 0 if there is none.",
            **_option("header_row"),
        )
    with grid.cell():
        _choice("Decimal mark", "decimal", _DECIMALS, table and table.decimal)


def _change_sheet(sheet: str | None) -> None:
    state.change_read_options(
        sheet=sheet, header_row=None, last_row=None
    )  # those were rows of another sheet


def _more_controls(table: Table | None, top: RawRows, is_text: bool) -> None:
    is_grid = table is None or table.header_row is not None
    with st.expander("More ways to read the file", expanded=table is None):
        grid = st.grid(4, min_column_width=180)
        if is_grid:
            with grid.cell():
                st.number_input(
                    "Last row of data",
                    1,
                    value=None,
                    placeholder="Automatic",
                    help="No row up to this one is taken for a total or a footnote.",
                    **_option("last_row"),
                )
        if is_text:
            with grid.cell():
                _choice("Separator", "separator", _SEPARATORS, table and table.separator)
        if table is None or table.format not in ("workbook", "parquet"):
            with grid.cell():
                _choice("Encoding", "encoding", _ENCODINGS)
        with grid.cell():
            _choice("Order of dates", "day_first", _DATE_ORDERS)
        if is_text:
            st.checkbox("Read short rows as missing their last values", **_option("pad_rows"))
        if table:
            _column_choice("Keep exactly as written, even NA", "as_text", table)
            _column_choice("Read stray text as missing", "stray_as_missing", table)
        if table and table.format in ("sav", "dta"):
            _column_choice("Keep codes that are labelled as no answer", "keep_codes", table)
        if table is None and state.read_options().skip_hidden:
            st.checkbox("Leave out the rows that the sheet hides", **_option("skip_hidden"))
        if top:
            st.caption("The top left corner of the file, as it stands:")
            corner = pd.DataFrame(list(top), pd.RangeIndex(1, len(top) + 1, name="Row"))
            st.dataframe(corner.rename(columns=lambda at: f"Column {at + 1}"), height=250)


def _column_choice(label: str, name: str, table: Table) -> None:
    chosen = [
        column for column in getattr(state.read_options(), name) if column in table.frame.columns
    ]
    st.multiselect(
        label,
        list(table.frame.columns),
        placeholder="Choose columns",
        **state.control(
            f"read_{name}", chosen, lambda new: state.change_read_options(**{name: tuple(new)})
        ),
    )
