"""Upload boxes, and what becomes of a file that is put in one."""

import secrets
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.errors import InputError
from core.report.export import archive
from core.sample.simulate import Simulation
from core.sample.sources import example_table, simulated_table
from core.saved import Saved, read_saved
from core.tables import ReadError, Table
from core.tables.table import Options
from ui.common import state
from ui.common.choices import are_related
from ui.common.state import File
from ui.common.widgets import escape

PASTED = "Pasted cells"

MultiPartParser.spool_max_size = 0  # or the server writes any upload over 1 MB to a temporary file


def table_box() -> None:
    """For the table to check: a file, or pasted cells."""
    key = _box_key("upload")

    def take() -> None:
        if upload := st.session_state[key]:  # the box is empty for a moment between two files
            offer(File.of(upload.name, upload.getvalue()))

    def paste() -> None:
        if (cells := st.session_state["pasted"]).strip():
            empty_boxes()
            offer(File.of(PASTED, cells.encode()))

    st.file_uploader("Upload your own table", key=key, on_change=take, label_visibility="collapsed")
    with st.popover("Paste"), st.form("paste", clear_on_submit=True, border=False):
        st.text_area("Cells from a spreadsheet, with their column names", key="pasted")
        st.form_submit_button("Use these cells", on_click=paste, type="primary")


def files_box(name: str, label: str, *, several: bool, every_upload: bool = False) -> list[File]:
    """For files that are no table of rows. With `every_upload`, the table's box feeds it too."""
    key, held = _box_key(name), state.visit().other_files
    if every_upload:
        st.session_state["_inbox"] = name

    def take() -> None:
        given = st.session_state[key]
        uploads = given if several else filter(None, [given])
        files = [*held.get(name, []) * several, *(File.of(u.name, u.getvalue()) for u in uploads)]
        held[name] = list({file.sha256: file for file in files}.values())
        _empty_box(name)  # it would forget its files with the page, so they are listed below it

    def remove() -> None:
        held.pop(name, None)

    st.file_uploader(label, accept_multiple_files=several, key=key, on_change=take)
    if files := held.get(name, []):
        st.caption(escape(f"Using {', '.join(file.name for file in files)}."))
        st.button("Remove them" if len(files) > 1 else "Remove it", on_click=remove)
    return files


def begin_run() -> None:
    """Call before a page is drawn, as only the page on screen may ask for every upload."""
    st.session_state.pop("_inbox", None)


def offer(file: File) -> None:
    """Switch to this file, unless it cannot be used and an earlier one could."""
    visit, waiting = state.visit(), st.session_state.get("_waiting")
    dismiss()
    if inbox := st.session_state.get("_inbox"):
        visit.other_files[inbox] = [file]
        _empty_box("upload")
        return
    try:
        if saved := read_saved(file.data, file.name):
            _reopen(saved, file)
        elif not (waiting and _reopened_with(waiting, file)):
            state.use_file(file, *_reading(file))
            if waiting:
                tell(f'"{file.name}" is not the table of that report, so it has its own settings.')
    except InputError as error:
        if visit.file and visit.file_columns:
            if isinstance(error, ReadError) and (error.option or error.top or error.sheets):
                st.session_state["_refused"] = file
            tell(f'"{file.name}" could not be used, so nothing has changed. {error}')
            _empty_box("upload")
        else:
            state.use_file(file)


def tell(sentence: str) -> None:
    """Shown above the page until it is dismissed, or the next file comes."""
    st.session_state["_notice"] = sentence


def dismiss() -> None:
    for key in ("_notice", "_refused", "_earlier", "_waiting"):
        st.session_state.pop(key, None)


def notices() -> None:
    if notice := st.session_state.get("_notice"):
        st.warning(escape(notice), icon=":material/warning:")
        with st.container(horizontal=True):
            st.button("Dismiss", on_click=dismiss)
            if "_refused" in st.session_state and st.button("Choose how to read it"):
                _use_refused()
                st.switch_page("pages/data.py")
    visit = state.visit()
    if (earlier := st.session_state.get("_earlier")) and visit.file and not visit.file_columns:
        st.button(escape(f'Back to "{earlier[0].name}"'), on_click=state.use_file, args=earlier)


def empty_boxes() -> None:
    """So that none names a file that is not in use. The server drops its own copies too."""
    st.session_state["_boxes"] = {"": secrets.token_hex(4)}
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def _empty_box(name: str) -> None:
    st.session_state.setdefault("_boxes", {})[name] = secrets.token_hex(4)


def _box_key(name: str) -> str:
    """A box cannot be emptied, only replaced by one with a new key."""
    marks = st.session_state.get("_boxes", {})
    return "-".join(filter(None, [name, marks.get(name, marks.get(""))]))


def _use_refused() -> None:
    visit = state.visit()
    earlier = visit.file, visit.read_options
    state.use_file(st.session_state["_refused"])
    dismiss()
    st.session_state["_earlier"] = earlier


def _reopen(saved: Saved, file: File) -> None:
    """A report's JSON holds no table, so it waits for one unless it says how to make it."""
    origin, held = saved.origin, state.visit().file
    if saved.table is None and origin and not origin.sha256:
        how = origin.options
        made = (
            example_table(how["example"])
            if "example" in how
            else simulated_table(Simulation(**how["simulation"]))
        )
        file = File.of(file.name, archive.packed({"format": 1} | saved.record, made.frame))
    elif saved.table is None:
        if not (held and _reopened_with(saved, held)):
            st.session_state["_waiting"] = saved
            name = f'"{origin.name}"' if origin else "the table that was checked"
            tell(f'"{file.name}" holds the result and its settings. Now upload {name}.')
        return
    state.use_file(file, _options_of(saved))  # for a later copy of the table itself
    state.reopen(saved)


def _reopened_with(saved: Saved, file: File) -> bool:
    try:
        table = _read(file, options := _options_of(saved))
    except InputError:
        return False
    if fits := saved.is_of(table.frame):
        state.use_file(file, options, table)
        state.reopen(saved)
    return fits


def _options_of(saved: Saved) -> Options:
    given = saved.origin.options.items() if saved.origin else ()
    known = {name: value for name, value in given if hasattr(Options, name)}
    options: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in known.items()}
    return Options(**options)


def _reading(file: File) -> tuple[Options, Table | None]:
    """The last file's options if this is a version of it, and the table if it was read so."""
    visit = state.visit()
    last, options = visit.file, visit.read_options
    if last and last.sha256 == file.sha256 and visit.file_columns:
        return options, None
    lists = {name: value for name, value in asdict(options).items() if isinstance(value, tuple)}
    empty: dict[str, Any] = dict.fromkeys(lists, ())
    # The old last row would cut off new ones.
    layout = replace(options, last_row=None, **empty)
    if last and last.name != file.name and layout.header_row == 0:  # no names to know it by
        layout = Options()
    table = None
    with suppress(InputError):
        table = _read(file, layout)
    if table and are_related(names := frozenset(table.frame.columns), visit.file_columns):
        gone = visit.file_columns - names
        kept: dict[str, Any] = {k: tuple(n for n in v if n not in gone) for k, v in lists.items()}
        return replace(layout, **kept), table if kept == empty else None
    return Options(), table if table and layout == Options() else _read(file, Options())


def _read(file: File, options: Options) -> Table:
    table = state.read_file(file, options)
    rows, columns = table.frame.shape
    if rows < 2 or (columns == 1 and table.frame.select_dtypes("number").empty):
        raise InputError("It holds no table of numbers.")
    return table
