"""The settings mean what the controls show, whatever was done before."""

import random

import numpy as np
import pandas as pd
import pytest

from core import InputError, check, read_table
from core.settings import FUNCTIONS, OPTIONS
from ui.common import state
from ui.common.widgets import escape

GOALS = {"tolerance", "acceptable_error", "assumed_r2"}  # their boxes are not always on screen


def plots(rows=40):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.uniform(1, 9, (rows, 4)).round(2), columns=list("abcd"))
    frame.insert(0, "first", (frame.a * frame.b + rng.uniform(0, 3, rows)).round(2))
    frame.insert(1, "id", rng.permutation(rows))
    return frame.assign(last=(frame.c + frame.d + rng.uniform(0, 3, rows)).round(2))


@pytest.fixture
def visitor(monkeypatch):
    """The state alone, holding `plots`."""
    monkeypatch.setattr(state.st, "session_state", {})
    give(plots())
    return state


def give(frame):
    state.use_file(state.File.of("plots.csv", frame.to_csv(index=False).encode()))


def text(app):
    return " ".join(part.value for part in (*app.title, *app.markdown, *app.caption, *app.error))


@pytest.mark.parametrize("use", [{"forced": ["b"]}, {"extra_terms": [("product", "a", "b")]}])
def test_a_predictor_that_is_removed_leaves_the_model(visitor, use):
    visitor.change_settings(response="first", **use)
    visitor.change_settings(predictors=["a", "c"])
    assert set(check(plots(), **vars(visitor.settings())).sample.variables) == {"a", "c"}


def test_forcing_a_column_makes_it_a_predictor(visitor):
    visitor.change_settings(response="first", predictors=["a"])
    visitor.change_settings(forced=["id"])
    assert (visitor.settings().predictors, visitor.settings().forced) == (("id", "a"), ("id",))


def test_the_guessed_response_and_cleared_weights_return_to_the_predictors(visitor):
    assert visitor.settings().response == "last"
    visitor.change_settings(predictors=["first", "a", "b", "c"])
    visitor.change_settings(response="first")
    earlier = visitor.settings()
    assert earlier.predictors == ("a", "b", "c", "last")
    visitor.change_settings(weights="b")
    assert visitor.settings().predictors == ("a", "c", "last")
    visitor.change_settings(weights=None)
    assert visitor.settings() == earlier


def test_a_column_plays_the_part_that_it_was_given_last(visitor):
    visitor.change_settings(response="first", weights="a")
    visitor.change_settings(time="a")
    visitor.change_settings(time=None)
    assert visitor.settings().weights is None
    visitor.change_settings(weights="first")
    assert visitor.response_is_a_guess()
    assert (visitor.settings().response, visitor.settings().weights) == ("last", "first")


def test_a_code_is_made_missing_only_in_a_file_that_has_it(visitor):
    give(plots().assign(a=lambda frame: frame.a.mask(frame.index < 2, -999)))
    visitor.change_settings(response="first", missing_codes=[("a", -999)])
    assert visitor.settings().missing_codes == (("a", -999),)
    give(plots())
    assert visitor.settings().missing_codes == ()


def test_two_unrelated_files_each_keep_their_choices(visitor):
    visitor.change_settings(response="first", seed=4)
    give(plots().add_prefix("other "))
    visitor.change_settings(response="other a")
    give(plots())
    assert (visitor.settings().response, visitor.settings().seed) == ("first", 4)


def test_the_effective_size_page_does_not_choose_the_response(app, choose, widget, upload):
    upload(plots())
    app.switch_page("pages/effective_size.py").run()
    choose(ess_weights="last", ess_column="a")
    assert 'mean of "a"' in app.subheader[0].value
    app.switch_page("pages/verdict.py").run()
    assert widget("guessed_response").value is None  # so that picking the guess is a change
    assert "gray" in app.title[0].value
    choose(guessed_response="first")
    assert "gray[:material" not in app.title[0].value


def test_a_term_of_interest_goes_with_its_column(app, choose, upload):
    upload(plots())
    choose(response="first", focus_term="c", smallest_effect=1.0)
    app.switch_page("pages/export.py").run()
    choose(predictors=["a", "b"])
    assert not app.error
    assert app.get("download_button")


def test_new_candidates_of_a_simulation_are_used(choose, widget):
    choose(source="simulation", sim_candidates=3, predictors=["x1", "x3"])
    choose(sim_candidates=5)
    assert widget("predictors").value == ["x1", "x3", "x4", "x5"]


def test_the_data_page_counts_the_rows_that_the_verdict_uses(app, choose, upload):
    upload(pd.concat([plots().drop(columns="id")] * 3))
    app.switch_page("pages/data.py").run()
    assert "the verdict uses 40." in text(app)
    upload(plots().cumsum().assign(id=range(40)))
    choose(response="first", time="id", difference=True)
    assert "the verdict uses 39." in text(app)


def on_screen(app):
    """The controls of settings, by the setting's name."""
    keyed = (
        each for root in (app.sidebar, app.main) for each in root if getattr(each, "key", None)
    )
    named = {each.key.split("-")[0]: each for each in keyed}
    return {name: each for name, each in named.items() if name in OPTIONS.keys() - GOALS}


def any_value(rng, name, control):
    """Of those that are quick to check."""
    if control.type in ("checkbox", "toggle"):
        return not control.value
    if name == "functions":
        return rng.sample(FUNCTIONS, rng.randrange(2))
    if control.type == "multiselect":
        return sorted({*control.value} ^ {rng.choice(control.options)})
    if control.type == "selectbox" and name != "response" and control.value:
        return None
    if control.type == "selectbox" and {*control.options} & {"a", "b", "c", "d"}:
        return rng.choice(control.options)
    if control.type == "number_input":
        return rng.choice([1, 2, 3])
    return control.value


@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in (1, 2, 3))])
@pytest.mark.slow
def test_any_sequence_of_controls_gives_the_check_of_the_settings_on_screen(app, upload, seed):
    rng, frame, verdicts = random.Random(seed), plots(), 0
    upload(frame)
    on_screen(app)["response"].set_value("first").run()
    for _ in range(25):
        controls = on_screen(app)
        if rng.random() < 0.1:
            frame = plots().drop(columns=rng.choice("abcd")).iloc[rng.randrange(3) :]
            upload(frame)
        else:
            name = rng.choice([*controls, *["response", "predictors", "forced", "weights"] * 3])
            if not controls[name].disabled:
                controls[name].set_value(any_value(rng, name, controls[name])).run()
        assert not app.exception
        controls = on_screen(app)
        shown = {name: control.value for name, control in controls.items()}
        shown["response"] = shown["response"] or controls["response"].placeholder.split()[0]
        try:
            report = check(read_table(frame.to_csv(index=False).encode()).frame, **shown)
        except InputError as error:
            assert escape(error) in text(app)
            if rng.random() < 0.5:  # or else most steps would end in the same error
                next(b for b in app.sidebar.button if b.label.startswith("Reset")).click().run()
            continue
        verdicts += 1
        assert set(report.sample.variables) <= set(shown["predictors"])
        for said in (report.wording.support, report.wording.need, report.wording.about_s1):
            assert escape(said or "") in text(app)
    assert verdicts >= 5
