"""One visitor's data and choices. They hold across pages and outlast errors.

Pages read with `table()` and `settings()`, which raise `InputError` when the file cannot be read.
The functions that change something are meant as widget callbacks; elsewhere, follow them with
`st.rerun()`.
"""

import hashlib
import zlib
from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self, TypeVar

import streamlit as st

from core.check import Stages
from core.diagnostics.focus import focus_column
from core.errors import InputError
from core.report.earlier import Earlier
from core.report.export.archive import is_archive
from core.sample.columns import Column, describe_columns, guess_response
from core.sample.examples import EXAMPLES
from core.sample.simulate import Simulation, simulate
from core.saved import Saved, read_saved
from core.settings import Settings
from core.tables import Table, read_table
from core.tables.table import Options
from ui.common.cache import remember
from ui.common.choices import Choices, Subject, are_related, predictors_in_use

T = TypeVar("T")
Source = Literal["example", "simulation", "file"]

_NOTHING_CHOSEN = Choices()


@dataclass(frozen=True, eq=False)
class File:
    """An upload, or pasted cells."""

    name: str
    data: bytes
    sha256: str

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        return cls(name, data, hashlib.sha256(data).hexdigest())


@dataclass
class Visit:
    """All that outlasts a reload: see keeping.py."""

    source: Source = "example"
    example: str = next(iter(EXAMPLES))
    simulation: Simulation = field(default_factory=Simulation)
    file: File | None = None
    file_is_lost: bool = False  # it went with an earlier session, and only its name is known
    file_columns: frozenset[str] = frozenset()  # when it was last read; none if it never could be
    read_options: Options = field(default_factory=Options)
    choices: dict[str, Choices] = field(default_factory=dict)  # for each table, the latest last
    saved: dict[str, dict[str, Any]] = field(default_factory=dict)  # a reopened check, by table
    views: dict[str, Any] = field(default_factory=dict)  # choices that are no setting of the check
    other_files: dict[str, list[File]] = field(default_factory=dict)  # by upload box


def visit() -> Visit:
    if "_visit" not in st.session_state:
        st.session_state["_visit"] = Visit()
    current: Visit = st.session_state["_visit"]
    return current


def use_file(file: File, options: Options | None = None, read: Table | None = None) -> None:
    """Switch to this file. `read` is its table, if that is at hand."""
    current = visit()
    current.source, current.file, current.read_options = "file", file, options or Options()
    current.file_is_lost = False
    if read:
        remember("table", table_key(), lambda: read, keep=1)
    try:
        current.file_columns = frozenset(table().frame.columns)
    except InputError:
        current.file_columns = frozenset()


def read_options() -> Options:
    return visit().read_options


def change_read_options(**options: Any) -> None:
    """Set these arguments of `read_table`; None leaves one to the reader."""
    if holds_a_saved_table():
        st.toast("A saved check holds its table as it was read. Upload the file itself for that.")
    else:
        visit().read_options = replace(read_options(), **options)


def holds_a_saved_table() -> bool:
    current = visit()
    return current.source == "file" and bool(current.file and is_archive(current.file.data))


def table_key() -> Hashable:
    """Differs whenever the table does."""
    current = visit()
    if current.source == "file" and current.file:
        return current.file.sha256, current.file.name, current.file_is_lost, current.read_options
    return current.simulation if current.source == "simulation" else current.example


def table() -> Table:
    return remember("table", table_key(), _load, keep=1)


def cached(name: str, compute: Callable[[], T], *options: Hashable, keep: int = 2) -> T:
    """`compute()`, kept in this session for the current table and these options."""
    return remember(name, (table_key(), *options), compute, keep=keep)


def columns() -> dict[str, Column]:
    return cached("columns", lambda: describe_columns(table().frame))


def settings() -> Settings:
    """Derived from what the visitor chose, for the table as it is now."""
    choices = _choices()
    return cached("settings", lambda: _with_known_focus(choices.settings(_subject())), choices)


def predictors() -> list[str]:
    return predictors_in_use(settings(), columns())


def change_settings(**changes: Any) -> None:
    """Set these fields of `Settings`: `st.button(..., on_click=change_settings, kwargs={...})`."""
    _store(_choices().changed(_subject(), changes))


def reset_settings() -> None:
    """Back to the defaults, but for the same response."""
    response = _choices().response(_subject())
    _store(_NOTHING_CHOSEN.changed(_subject(), {"response": response}))


def reopen(saved: Saved) -> None:
    """Give the present table this check's settings, and show that check beside the later ones."""
    _store(_NOTHING_CHOSEN.changed(_subject(), vars(saved.settings(table().frame))))
    visit().saved[_slot()] = saved.in_brief()


def earlier_check() -> Earlier | None:
    record = visit().saved.get(_slot()) if visit().saved else None
    return Saved(record, None).earlier if record else None


def drop_earlier_check() -> None:
    visit().saved.pop(_slot(), None)


def response_is_a_guess() -> bool:
    return _choices().response(_subject()) is None


def control(
    key: str, value: Any, on_change: Callable[[Any], object], about: Hashable = None
) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and hands what the visitor enters to `on_change`.

    The value then lives outside the widget, so a button can change it and no page loses it.
    Each table (or each `about`) gets its own widget, keyed `<key>-<number>`: a slow browser may
    still send what it showed for the last table, which must not count as the visitor's choice.
    """
    drawn_for = table_key()
    key = f"{key}-{zlib.crc32(repr(about or drawn_for).encode())}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        if about or table_key() == drawn_for:  # an upload's callback may have run just before
            on_change(st.session_state[key])

    return {"key": key, "on_change": changed}


def setting(name: str, key: str | None = None) -> dict[str, Any]:
    """Arguments that tie a widget to a field of `Settings`: `st.toggle("…", **setting("x"))`."""
    value = getattr(settings(), name)
    shown = list(value) if isinstance(value, tuple) else value
    return control(key or name, shown, lambda new: change_settings(**{name: new}))


def response_box(key: str) -> dict[str, Any]:
    """Arguments for a box of columns. A guess is not selected in it, or it could not be picked."""
    name, guessed = settings().response, response_is_a_guess()
    shown = control(key, None if guessed else name, lambda new: change_settings(response=new))
    return shown | {"index": None if guessed else 0, "placeholder": f"{name} (a guess)"}


def read_file(file: File, options: Options) -> Table:
    if (saved := read_saved(file.data, file.name)) and saved.table is not None:
        return Table(saved.table, saved.origin.notes if saved.origin else (), file.name)
    return read_table(file.data, **asdict(options), name=file.name)


def _load() -> Table:
    current = visit()
    if current.source == "file" and current.file:
        name = current.file.name
        if current.file_is_lost:
            raise InputError(
                f'"{name}" was too large to keep. Upload it again: your settings are still here.'
            )
        read = read_file(current.file, current.read_options)
        current.file_columns = frozenset(read.frame.columns)
        return read
    if current.source == "simulation":
        return Table(simulate(current.simulation).frame, name="Simulated sample")
    example = EXAMPLES[current.example]
    return Table(example.frame, name=example.title)


def _subject() -> Subject:
    current, frame = visit(), table().frame

    def guess(taken: frozenset[str]) -> str:
        free = [name for name in frame.columns if name not in taken] or list(frame.columns)
        return cached("guess", lambda: guess_response(frame[free]), taken)

    if current.source == "file" and current.file:
        return Subject(frame, columns(), guess, file=current.file.sha256)
    source = current.simulation if current.source == "simulation" else EXAMPLES[current.example]
    return Subject(frame, columns(), guess, source.settings)


def _slot() -> str:
    """Where the choices for this table are kept. Versions of one file share a place."""
    current, names = visit(), frozenset(columns())
    if current.source != "file":
        return f"example {current.example}" if current.source == "example" else current.source
    files = {slot: choices for slot, choices in current.choices.items() if slot.startswith("file")}
    for slot, choices in reversed(files.items()):
        fits = choices.values.get("response") in {*names, None}
        if fits and are_related(names, choices.columns):
            return slot
    return f"file {len(files)}"


def _choices() -> Choices:
    return visit().choices.get(_slot(), _NOTHING_CHOSEN)


def _store(choices: Choices) -> None:
    kept, slot = visit().choices, _slot()
    kept.pop(slot, None)
    kept[slot] = choices


def _with_known_focus(chosen: Settings) -> Settings:
    """Only the sample knows whether the term in focus is still a candidate."""
    if chosen.focus_term is None:
        return chosen
    try:
        sample = Stages(table().frame, chosen, keep=cached).sample
    except InputError:  # the page says why
        return chosen
    try:
        focus_column(sample, chosen.focus_term)
    except InputError:
        return replace(chosen, focus_term=None, smallest_effect=None)
    return chosen
