"""The data and settings hold across pages, sources and errors, and never outlive their table."""

import sys

import numpy as np
import pandas as pd
import pytest

from ui.common import state


@pytest.fixture
def frame():
    values = np.random.default_rng(0).normal(size=(40, 4))
    return pd.DataFrame(values, columns=list("abcd")).assign(y=lambda f: f.a + f.b + f.d / 2)[
        ["y", "a", "b", "c"]
    ]


def summary(app):
    return next(text.value for text in app.markdown if "Predicting" in text.value)


def test_an_upload_shows_its_size_and_holds_across_pages(app, choose, widget, upload, frame):
    upload(frame)
    choose(response="y", predictors=["a", "b"], functions=["square"])
    for page in ("curves", "lab", "paper", "verdict"):
        app.switch_page(f"pages/{page}.py").run()
    assert "40 rows, 4 columns" in summary(app)
    assert widget("response").value == "y"
    assert widget("predictors").value == ["a", "b"]
    assert widget("functions").value == ["square"]


def test_each_source_keeps_its_own_settings(app, choose, widget, upload, frame):
    upload(frame)
    choose(response="a", seed=7, source="simulation")
    assert (widget("response").value, widget("seed").value) == ("y", 0)
    choose(sim_candidates=3)
    assert widget("predictors").value == ["x1", "x2", "x3"]
    choose(source="file")
    assert (widget("response").value, widget("seed").value) == ("a", 7)


def test_settings_outlast_an_unreadable_file_and_fit_its_corrected_copy(
    app, choose, widget, upload, frame
):
    upload(frame)
    choose(response="y", predictors=["a", "c"], independent=True)
    upload(b"")
    assert "could not be used" in app.warning[0].value
    upload(frame.drop(columns="c"))
    assert not app.error
    assert widget("response").value == "y"
    assert widget("predictors").value == ["a"]
    assert not widget("independent").value


def test_an_unrelated_file_starts_from_the_defaults(app, choose, widget, upload, frame):
    upload(frame)
    choose(response="y", functions=["cube"])
    upload(frame.add_prefix("other "))
    assert not app.error
    assert widget("functions").value == []


def test_a_setting_that_cannot_be_used_is_explained_and_stays(app, choose, widget, upload, frame):
    upload(frame)
    choose(response="y", seed=3, weights="c")
    assert '"c"' in app.error[0].value
    assert (widget("weights").value, widget("seed").value) == ("c", 3)
    choose(weights=None)
    assert not app.error


def test_a_new_response_leaves_the_predictors_and_drops_the_old_units(
    app, choose, widget, upload, frame
):
    upload(frame)
    choose(response="y", predictors=["a", "b"], acceptable_error=0.9)
    choose(response="a", predictors=["y", "b"])
    assert not app.error
    assert widget("acceptable_error").value is None


def test_a_column_given_a_role_stops_being_a_predictor(app, choose, widget, upload, frame):
    upload(frame.assign(site=np.arange(40) // 4))
    choose(response="y", predictors=["a", "site"], independent=True, group="site")
    assert not app.error
    assert widget("predictors").value == ["a"]


def test_pasted_cells_are_read(app, frame):
    app.text_area(key="pasted").set_value(frame.to_csv(sep="\t", index=False))
    next(button for button in app.button if button.label == "Use these cells").click().run()
    assert "**Pasted cells**: 40 rows, 4 columns" in summary(app)


def test_the_check_runs_again_only_for_other_data_or_settings(
    app, choose, upload, frame, monkeypatch
):
    upload(frame)
    stages = sys.modules["core.check"]
    calls, trace = [], stages.trace_curves
    monkeypatch.setattr(stages, "trace_curves", lambda *given: calls.append(1) or trace(*given))
    app.switch_page("pages/curves.py").run()
    assert len(calls) == 0
    choose(seed=1)
    assert len(calls) == 1
    app.switch_page("pages/verdict.py").run()
    monkeypatch.setattr(stages, "assess", None)
    choose(focus_term="a", smallest_effect=0.5)
    assert len(calls) == 1
    assert any("detect an effect of 0.5" in text.value for text in app.markdown)
    app.switch_page("pages/curves.py").run()
    frame.iloc[17, 1] += 1e-6
    upload(frame)
    assert len(calls) == 2


def test_a_widget_of_the_last_table_cannot_change_the_next(frame, monkeypatch):
    """A browser can send the old box's value along with the upload, whose callback runs first."""
    monkeypatch.setattr(state.st, "session_state", {})
    state.use_file(state.File.of("first.csv", frame.to_csv(index=False).encode()))
    state.change_settings(log_response=True)
    old_box = state.setting("log_response")
    state.use_file(
        state.File.of("other.csv", frame.add_prefix("other ").to_csv(index=False).encode())
    )
    old_box["on_change"]()
    assert not state.settings().log_response


def test_a_file_that_shares_only_the_response_is_unrelated(choose, widget, upload, frame):
    upload(frame)
    choose(response="y", hierarchy=True)
    upload(frame.set_axis(["y", "p", "q", "r"], axis=1))
    assert not widget("hierarchy").value


@pytest.mark.parametrize("scale", ["log_response", "difference"])
def test_a_new_scale_drops_the_old_units_and_shows_in_the_header(
    app, choose, widget, upload, frame, scale
):
    upload(frame.assign(y=frame.y + 20, t=range(40)))
    choose(response="y", time="t", acceptable_error=0.9, focus_term="a", smallest_effect=0.5)
    choose(**{scale: True})
    goal = "acceptable_factor" if scale == "log_response" else "acceptable_error"
    assert (widget(goal).value, widget("smallest_effect").value) == (None, None)
    assert {"log_response": "log(y)", "difference": "change in y"}[scale] in summary(app)


def test_the_response_is_asked_for_until_it_is_chosen(app, choose, upload, frame):
    def asked():
        return any("only a guess" in box.label for box in app.main.selectbox)

    assert not asked()
    upload(frame)
    choose(seed=2)
    assert asked()
    choose(guessed_response="a")
    assert not asked()
    assert "] a :gray" in summary(app)
    upload(frame.add_prefix("other "))
    next(button for button in app.button if button.label.startswith("Yes")).click().run()
    assert not asked()
