"""A copy of the visit in the browser tab, which outlasts the server's session.

A reload, a long disconnection and a restart each begin a new session. The tab then hands back its
copy (see keeping.js). Nothing is in the address, and the server stores nothing.
"""

import base64
import json
import secrets
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st

from core.sample.examples import EXAMPLES
from core.sample.simulate import Simulation
from core.tables.table import Options
from ui.common import intake, state
from ui.common.cache import remember
from ui.common.choices import Choices
from ui.common.state import File, Visit
from ui.common.widgets import escape
from ui.lab.controls import set_controls

_ROOM = 4_500_000  # characters: browsers give a tab's storage about five million
_LARGEST = 20_000_000  # bytes of files that are worth trying to pack into that
_HINT = "samplecheck_kept"  # a cookie: some tab of this browser may hold a copy
_SCRIPT = Path(__file__).with_name("keeping.js").read_text(encoding="utf-8")


def awaits_the_tab() -> bool:
    """Whether the tab may yet hand back a visit, in which case no example must be shown."""
    return st.context.cookies.get(_HINT) == "1" and not st.session_state.get("_tab_answered")


def keep_in_tab() -> None:
    """Call once in every run."""
    visit = state.visit()
    st.components.v2.component("keeping", js=_SCRIPT)(
        key="keeping",
        data={
            "session": st.session_state.setdefault("_session", secrets.token_hex(8)),
            "hint": _HINT,
            "answered": st.session_state.get("_tab_answered", False),
            "awaited": awaits_the_tab(),
            "visit": None if visit == Visit() else json.dumps(visit, default=_plain),
            "files": _packed_files(),
        },
        on_copy_change=_take_copy,
        on_reconnected_change=lambda: None,
    )


def forget_control() -> None:
    visit = state.visit()
    if visit == Visit():
        return
    st.button(
        "Forget my data and settings",
        icon=":material/delete:",
        type="tertiary",
        help="Until you do, or close this tab, they outlast a reload.",
        on_click=forget_everything,
    )
    if large := [file.name for file in _files(visit) if file.sha256 not in _packed_files()]:
        st.caption(escape(f'"{large[0]}" is too large to outlast a reload. Its settings will.'))


def forget_everything() -> None:
    st.session_state.clear()
    st.session_state["_tab_answered"] = True
    intake.empty_boxes()
    set_controls(Simulation())


def _files(visit: Visit) -> list[File]:
    others = [file for files in visit.other_files.values() for file in files]
    return [visit.file, *others] if visit.file and not visit.file_is_lost else others


def _packed_files() -> dict[str, str]:
    """Those that there is room for, by fingerprint."""
    files = _files(state.visit())

    def pack() -> dict[str, str]:
        packed, room = {}, _ROOM
        for file in [file for file in files if len(file.data) <= _LARGEST]:
            if len(text := base64.b64encode(zlib.compress(file.data, 1)).decode()) <= room:
                packed[file.sha256], room = text, room - len(text)
        return packed

    return remember("packed files", tuple(file.sha256 for file in files), pack, keep=1)


def _plain(value: Any) -> Any:
    if isinstance(value, File):
        return {"name": value.name, "sha256": value.sha256}
    if isinstance(value, frozenset):
        return sorted(value)
    return vars(value) if isinstance(value, Visit | Choices) else asdict(value)


def _take_copy() -> None:
    copy = st.session_state["keeping"].get("copy")
    if copy is None or st.session_state.get("_tab_answered"):
        return
    st.session_state["_tab_answered"] = True
    if not copy.get("visit") or state.visit().file:  # or the visitor has begun anew meanwhile
        return
    intake.empty_boxes()  # they may still name files that went with the last session
    try:
        visit = _visit_from(json.loads(copy["visit"]), copy["files"])
    except (ValueError, LookupError, TypeError, AttributeError, zlib.error):
        intake.tell("Your earlier work could not be brought back, so this is an example.")
    else:
        st.session_state["_visit"] = visit
        set_controls(visit.simulation)


def _visit_from(kept: dict[str, Any], packed: dict[str, str]) -> Visit:
    def unpacked(name: str, sha256: str) -> File:
        data = base64.b64decode(packed.get(sha256, ""))
        return File(name, zlib.decompressobj().decompress(data, _LARGEST), sha256)

    def choices(values: dict[str, Any], made_under: dict[str, str], **sets: Any) -> Choices:
        columns = {name: frozenset(_tuples(items)) for name, items in sets.items()}
        return Choices(_tuples(values), made_under, **columns)

    others = {box: [unpacked(**f) for f in files] for box, files in kept["other_files"].items()}
    for box, files in list(others.items()):
        if lost := [file.name for file in files if file.sha256 not in packed]:
            intake.tell(f'"{lost[0]}" was too large to keep. Add it again under Effective size.')
            del others[box]  # the rest of a sampler's chains would give another answer
    file = kept["file"] and unpacked(**kept["file"])
    return Visit(
        source=kept["source"],
        example=kept["example"] if kept["example"] in EXAMPLES else Visit().example,
        simulation=Simulation(**kept["simulation"]),
        file=file,
        file_is_lost=bool(file) and file.sha256 not in packed,
        file_columns=frozenset(kept["file_columns"]),
        read_options=Options(**_tuples(kept["read_options"])),
        choices={slot: choices(**fields) for slot, fields in kept["choices"].items()},
        saved=kept["saved"],
        views=kept["views"],
        other_files=others,
    )


def _tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _tuples(item) for name, item in value.items()}
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
