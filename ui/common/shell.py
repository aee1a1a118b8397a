"""What surrounds every page: the navigation, and the data controls on pages that use the data."""

from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from core.errors import InputError
from core.report.export.assets import chart_saver
from ui.common import intake, keeping, state
from ui.common.sidebar import settings_controls
from ui.common.source import response_question, source_picker, upload_bar
from ui.data.remedies import show_with_remedy


class Entry(NamedTuple):
    stem: str  # of the script in pages/, and its address
    title: str
    uses_data: bool


MENU = {
    "": (  # each of these is an entry of its own
        Entry("verdict", "Verdict", uses_data=True),
        Entry("plan", "Plan", uses_data=False),
        Entry("effective_size", "Effective size", uses_data=True),
    ),
    "Look closer": (
        Entry("data", "Data", uses_data=True),
        Entry("curves", "Curves", uses_data=True),
        Entry("paper", "As in the paper", uses_data=True),
    ),
    "Use the result": (
        Entry("model", "Model", uses_data=True),
        Entry("export", "Export", uses_data=True),
    ),
    "Learn": (
        Entry("lessons", "Lessons", uses_data=False),
        Entry("lab", "Lab", uses_data=False),
    ),
}
PAGES = tuple(entry for entries in MENU.values() for entry in entries)

_HAVE_THEIR_OWN_PICKER = ("data", "effective_size")
_FOLDER = Path(__file__).resolve().parents[2] / "pages"
_LOOK = Path(__file__).with_name("look.css").read_text(encoding="utf-8")
# Streamlit leaves the last page's sidebar standing empty. A phone needs it for the pages.
_NO_SIDEBAR = """@media (min-width: 769px) {
  [data-testid="stSidebar"], [data-testid="stExpandSidebarButton"] { display: none; }
}"""
_SCRIPT = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
_inside = ContextVar("inside_shell", default=False)


def main() -> None:
    # An emoji, because a Material icon would be fetched from Google.
    st.set_page_config(page_title="SampleCheck", page_icon="📉", layout="wide")
    menu = {heading: list(map(_page, entries)) for heading, entries in MENU.items()}
    page = st.navigation(menu, position="top")
    uses_data = any(entry.uses_data for entry in PAGES if entry.title == page.title)
    with (unseen := st.container(key="unseen")):
        # Not st.html, whose script loads late and would shift the page.
        look = _LOOK if uses_data else _LOOK + _NO_SIDEBAR
        st.markdown(f"<style>{look}</style>", unsafe_allow_html=True)
        # The saver makes each chart's camera button offer SVG and PNG, on white.
        st.html(f"<script>{_SCRIPT}{chart_saver()}</script>", unsafe_allow_javascript=True)
    waiting = uses_data and keeping.awaits_the_tab()
    if uses_data and not waiting:
        with st.sidebar.container():  # one element for any source, so the expanders stay open
            source_picker()
            keeping.forget_control()
    with unseen:  # after the simulator's controls, and before any long work
        keeping.keep_in_tab()
    if waiting:
        st.caption("Looking for this tab's earlier work…")
        st.button("Start afresh", type="tertiary", on_click=keeping.forget_everything)
        return
    intake.begin_run()
    token = _inside.set(True)
    try:
        if uses_data:
            _data_controls(asks_for_response=page.url_path not in _HAVE_THEIR_OWN_PICKER)
        page.run()
    except InputError as error:
        show_with_remedy(error)
        visit = state.visit()
        if visit.source == "file" and not visit.file_is_lost and page.url_path != "data":
            st.page_link(
                _FOLDER / "data.py",
                icon=":material/table:",
                label="See and change how the file was read",
            )
    finally:
        _inside.reset(token)


def require_shell() -> None:
    """Call first in every page: until the first visit, Streamlit runs a linked page on its own."""
    if not _inside.get():
        main()
        st.stop()


def _page(entry: Entry) -> st.Page:
    return st.Page(_FOLDER / f"{entry.stem}.py", title=entry.title, default=entry is PAGES[0])


def _data_controls(asks_for_response: bool) -> None:
    with st.container(), suppress(InputError):
        upload_bar()
        if asks_for_response:
            response_question()
    with st.sidebar, suppress(InputError):  # the page says why the file could not be read
        settings_controls()
