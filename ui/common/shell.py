"""What surrounds every page: the navigation, and the data controls on pages that use the data."""

from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from core.errors import InputError
from core.report.export.assets import chart_saver
from ui.common import state
from ui.common.sidebar import settings_controls
from ui.common.source import response_question, source_picker, upload_bar
from ui.data.remedies import show_with_remedy


class Entry(NamedTuple):
    stem: str  # of the script in pages/, and its address
    title: str
    uses_data: bool


PAGES = (
    Entry("verdict", "Verdict", uses_data=True),
    Entry("curves", "Curves", uses_data=True),
    Entry("paper", "As in the paper", uses_data=True),
    Entry("model", "Model", uses_data=True),
    Entry("data", "Data", uses_data=True),
    Entry("effective_size", "Effective size", uses_data=True),
    Entry("lab", "Lab", uses_data=False),
    Entry("lessons", "Lessons", uses_data=False),
    Entry("export", "Export", uses_data=True),
)

_HAVE_THEIR_OWN_PICKER = ("data", "effective_size")
_FOLDER = Path(__file__).resolve().parents[2] / "pages"
_LOOK = Path(__file__).with_name("look.css").read_text(encoding="utf-8")
_inside = ContextVar("inside_shell", default=False)


def main() -> None:
    # An emoji, because a Material icon would be fetched from Google.
    st.set_page_config(page_title="SampleCheck", page_icon="📉", layout="wide")
    with st.container(key="unseen"):
        # Not st.html, whose script loads late and would shift the page.
        st.markdown(f"<style>{_LOOK}</style>", unsafe_allow_html=True)
        # Makes each chart's camera button offer SVG and PNG, on white.
        st.html(f"<script>{chart_saver()}</script>", unsafe_allow_javascript=True)
    page = st.navigation(
        [
            st.Page(_FOLDER / f"{entry.stem}.py", title=entry.title, default=entry is PAGES[0])
            for entry in PAGES
        ],
        position="top",
    )
    token = _inside.set(True)
    try:
        if any(entry.uses_data for entry in PAGES if entry.title == page.title):
            _data_controls(asks_for_response=page.url_path not in _HAVE_THEIR_OWN_PICKER)
        page.run()
    except InputError as error:
        show_with_remedy(error)
        if state.visit().source == "file" and page.url_path != "data":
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


def _data_controls(asks_for_response: bool) -> None:
    with st.sidebar.container():  # one element for any source, so the expanders below stay open
        source_picker()
    with st.container(), suppress(InputError):
        upload_bar()
        if asks_for_response:
            response_question()
    with st.sidebar, suppress(InputError):  # the page says why the file could not be read
        settings_controls()
