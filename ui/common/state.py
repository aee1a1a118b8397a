"""One visitor's data and choices. They hold across pages and outlast errors.

Pages read with `table()` and `settings()`, which raise `InputError` when the file cannot be read.
The functions that change something are meant as widget callbacks; elsewhere, follow them with
`st.rerun()`.
"""

import hashlib
import zlib
from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, TypeVar

import streamlit as st

from core.options import Amount, Role
from core.sample.columns import Column, describe_columns, guess_response
from core.sample.examples import EXAMPLES
from core.sample.simulate import Simulation, simulate
from core.settings import Settings, settings_of_form
from core.tables import Table, read_table
from core.tables.table import Options
from ui.common.cache import forget_all, remember

T = TypeVar("T")
Source = Literal["example", "simulation", "file"]

_SCALES = ("log_response", "difference")
_IN_ITS_UNITS = settings_of_form(Amount)
_ABOUT_THE_RESPONSE = ("log_response", "assumed_r2", *_IN_ITS_UNITS)
_ROLES = settings_of_form(Role)


@dataclass(frozen=True, eq=False)
class File:
    """An upload, or pasted cells."""

    name: str
    data: bytes
    sha256: str


@dataclass
class Visit:
    source: Source = "example"
    example: str = next(iter(EXAMPLES))
    simulation: Simulation = field(default_factory=Simulation)
    file: File | None = None
    read_options: Options = field(default_factory=Options)
    changes: dict[str, dict[str, Any]] = field(default_factory=dict)  # to each source's defaults
    file_columns: frozenset[str] = frozenset()  # of the file that the changes were made for
    file_response: str | None = None  # once the visitor has chosen it


def visit() -> Visit:
    if "_visit" not in st.session_state:
        st.session_state["_visit"] = Visit()
    current: Visit = st.session_state["_visit"]
    return current


def use_file(name: str, data: bytes) -> None:
    """Switch to this file. A corrected copy of the last one keeps its settings."""
    current = visit()
    current.source, current.file = "file", File(name, data, hashlib.sha256(data).hexdigest())
    current.read_options = Options()
    current.changes.get("file", {}).pop("independent", None)  # that was said of other rows


def forget_file() -> None:
    current = visit()
    current.file = None
    if current.source == "file":
        current.source = "example"
    forget_all()


def read_options() -> Options:
    return visit().read_options


def change_read_options(**options: Any) -> None:
    """Set these arguments of `read_table`; None leaves one to the reader."""
    visit().read_options = replace(read_options(), **options)


def table_key() -> Hashable:
    """Differs whenever the table does."""
    current = visit()
    if current.source == "file" and current.file:
        return current.file.sha256, current.file.name, current.read_options
    return current.simulation if current.source == "simulation" else current.example


def table() -> Table:
    return remember("table", table_key(), _load, keep=1)


def cached(name: str, compute: Callable[[], T], *options: Hashable, keep: int = 2) -> T:
    """`compute()`, kept in this session for the current table and these options."""
    return remember(name, (table_key(), *options), compute, keep=keep)


def columns() -> dict[str, Column]:
    return cached("columns", lambda: describe_columns(table().frame))


def settings() -> Settings:
    """The source's defaults with the visitor's changes, less any column that the table lacks."""
    return _fit_to_table(replace(_defaults(), **_changes()))


def change_settings(**changes: Any) -> None:
    """Set these fields of `Settings`: `st.button(..., on_click=change_settings, kwargs={...})`."""
    before, current = _changes(), settings()
    response, given_a_role = current.response, {changes.get(role) for role in _ROLES}
    if current.predictors and given_a_role.intersection(current.predictors):
        changes = {"predictors": [n for n in current.predictors if n not in given_a_role]} | changes
    if changes.get("response", response) != response:
        before = {name: value for name, value in before.items() if name not in _ABOUT_THE_RESPONSE}
    if any(changes[name] != getattr(current, name) for name in _SCALES if name in changes):
        changes = dict.fromkeys(_IN_ITS_UNITS) | changes
    if visit().source == "file":
        chosen = None if response_is_a_guess() else response
        visit().file_response = changes.get("response", chosen)
        visit().file_columns = frozenset(table().frame.columns)
    hashable = {name: tuple(v) if isinstance(v, list) else v for name, v in changes.items()}
    visit().changes[_slot()] = before | {"response": response} | hashable


def reset_settings() -> None:
    """Back to the defaults, but for the same response."""
    change_settings()  # ties the changes to this table
    visit().changes[_slot()] = {"response": settings().response}


def response_is_a_guess() -> bool:
    return visit().source == "file" and not (_changes() and visit().file_response)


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


def _load() -> Table:
    current = visit()
    if current.source == "file" and current.file:
        return read_table(current.file.data, **asdict(current.read_options), name=current.file.name)
    if current.source == "simulation":
        return Table(simulate(current.simulation).frame, name="Simulated sample")
    example = EXAMPLES[current.example]
    return Table(example.frame, name=example.title)


def _defaults() -> Settings:
    current = visit()
    if current.source == "file":
        frame = table().frame
        return cached("defaults", lambda: Settings(guess_response(frame)))
    if current.source == "simulation":
        return current.simulation.settings
    return EXAMPLES[current.example].settings


def _slot() -> str:
    current = visit()
    return f"example {current.example}" if current.source == "example" else current.source


def _changes() -> dict[str, Any]:
    """Those made for another response, or for mostly other columns, are of an unrelated table."""
    current, names = visit(), set(table().frame.columns)
    changes = current.changes.get(_slot(), {})
    known = current.file_columns if current.source == "file" else names
    related = 3 * len(names & known) >= 2 * len(names | known)
    return changes if related and changes.get("response") in names else {}


def _fit_to_table(chosen: Settings) -> Settings:
    names = set(table().frame.columns)
    others = names - {chosen.response}
    roles: dict[str, Any] = {role: None for role in _ROLES if getattr(chosen, role) not in others}
    declared = chosen.group in others or chosen.time in others

    def among(allowed: set[str], listed: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in listed if name in allowed)

    return replace(
        chosen,
        predictors=chosen.predictors and (among(others, chosen.predictors) or None),
        forced=among(others, chosen.forced),
        factors=among(others, chosen.factors),
        numeric=among(names, chosen.numeric),
        missing_codes=tuple(code for code in chosen.missing_codes if code[0] in names),
        extra_terms=tuple(term for term in chosen.extra_terms if others.issuperset(term[1:])),
        independent=chosen.independent and not declared,
        **roles,
    )
