"""What becomes of an upload, and of the work that came before it."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from starlette.formparsers import MultiPartParser

from ui.common import intake, keeping, state
from ui.common.shell import MENU
from ui.common.state import File

PLOTS = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4)).round(2), columns=list("abcy"))


@pytest.fixture
def session(monkeypatch):
    """The state alone."""
    monkeypatch.setattr(state.st, "session_state", {})
    return state.st.session_state


def workbook(plots):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        pd.concat([PLOTS] * 3).add_prefix("day ").to_excel(book, sheet_name="Weather", index=False)
        plots.to_excel(book, sheet_name="Plots", index=False)
    return File.of("trial.xlsx", file.getvalue())


def text(app):
    return " ".join(part.value for part in (*app.markdown, *app.caption, *app.subheader))


def click(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def test_the_menu_has_six_entries_at_the_most():
    assert len(MENU[""]) + len(MENU) - 1 <= 6


def test_an_upload_of_any_size_stays_in_memory():
    assert MultiPartParser.spool_max_size == 0


@pytest.mark.parametrize("junk", [b"", b"%PDF-1.4\0\1", b"Dear all\nplease find\nthe data\nhere"])
def test_an_unusable_upload_leaves_the_earlier_table(app, upload, choose, junk):
    upload(PLOTS, "plots.csv")
    choose(response="a")
    upload(junk, "junk.csv")
    assert '"junk.csv" could not be used' in app.warning[0].value
    assert "**plots.csv**: 30 rows" in text(app)
    assert app.file_uploader[0].value is None


def test_a_refused_file_can_be_read_another_way_or_given_up(app, upload):
    upload(PLOTS, "plots.csv")
    upload(b"a,b,c\n1,2,3\n4,5\n7,8,9\n2,4,1\n5,3,2\n8,1,1\n", "short.csv")
    click(app, "Choose how")
    assert "Row 3" in app.error[0].value
    click(app, "Back to")
    assert "**plots.csv**: 30 rows" in text(app)


def test_a_corrected_copy_keeps_its_reading_options_and_all_its_rows(session):
    intake.offer(workbook(PLOTS[:20]))
    state.change_read_options(sheet="Plots", last_row=21, as_text=("b", "c"))
    state.change_settings(response="a")
    intake.offer(workbook(PLOTS.drop(columns="c")))
    assert state.read_options().given() == {"sheet": "Plots", "as_text": ("b",)}
    assert (len(state.table().frame), state.settings().response) == (30, "a")
    intake.offer(workbook(PLOTS.add_prefix("other ")))
    assert state.read_options().given() == {}


def test_chains_add_up_across_pages(app):
    def add(*seeds):
        draws = [pd.DataFrame({"mu": np.random.default_rng(s).normal(size=100)}) for s in seeds]
        files = [("chain.csv", each.to_csv(index=False).encode(), "text/csv") for each in draws]
        app.file_uploader[1].set_value(files).run()

    app.switch_page("pages/effective_size.py").run()
    app.main.pills[0].set_value("MCMC chains").run()
    add(1, 2)
    app.switch_page("pages/data.py").run().switch_page("pages/effective_size.py").run()
    add(3)
    assert "300 draws" in text(app)


def test_the_matrix_view_takes_a_matrix_from_the_top_box(app, upload):
    app.switch_page("pages/effective_size.py").run()
    app.main.pills[0].set_value("Matrix").run()
    upload(b"1,0.5\n0.5,1\n")
    assert "2 rows are worth about 1.3" in text(app)


def new_session(session):
    """As the tab hands its copy to a session that knows nothing."""
    copy = {"visit": json.dumps(state.visit(), default=keeping._plain)}
    copy["files"] = keeping._packed_files()
    session.clear()
    session["keeping"] = {"copy": copy}
    keeping._take_copy()


def test_the_tabs_copy_gives_the_same_table_and_settings(session):
    intake.offer(workbook(PLOTS))
    state.change_read_options(sheet="Plots")
    state.change_settings(response="a", acceptable_error=0.5, predictors=["b", "y"])
    state.change_settings(extra_terms=[("product", "b", "y")], independent=True)
    key, settings = state.table_key(), state.settings()
    new_session(session)
    assert (state.table_key(), state.settings()) == (key, settings)
    pd.testing.assert_frame_equal(state.table().frame, PLOTS)


def test_a_file_too_large_to_keep_is_asked_for_and_meets_its_settings(session, monkeypatch):
    monkeypatch.setattr(keeping, "_ROOM", 100)
    intake.offer(file := workbook(PLOTS))
    state.change_read_options(sheet="Plots")
    state.change_settings(response="a", seed=5)
    settings = state.settings()
    new_session(session)
    with pytest.raises(ValueError, match="Upload it again"):
        state.table()
    intake.offer(file)
    assert state.settings() == settings


def test_a_copy_that_cannot_be_read_is_owned_up_to(session):
    session["keeping"] = {"copy": {"visit": '{"source": "file"}', "files": {}}}
    keeping._take_copy()
    assert "could not be brought back" in session["_notice"]


def test_one_button_forgets_everything(app, upload, choose, widget):
    upload(PLOTS)
    choose(response="a")
    click(app, "Forget")
    assert app.session_state["_visit"] == state.Visit()
    assert app.file_uploader[0].value is None
