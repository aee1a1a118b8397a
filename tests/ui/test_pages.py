"""The Verdict, Curves and As-in-the-paper pages say what the library says."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from core import Simulation, check, effective_size, simulate
from core.report.wording.formats import number, r_squared
from core.report.wording.verdict import DROPPING_FLATTERS
from core.sample.examples import EXAMPLES
from ui.common.widgets import escape

WHEAT = EXAMPLES["wheat"]


def wheat(**options):
    return check(WHEAT.frame, WHEAT.settings.response, **options)


def simulated(**recipe):
    return simulate(Simulation(**recipe)).frame


def shows(app, sentence):
    assert not app.exception
    return any(escape(sentence) in element.value for element in (*app.markdown, *app.caption))


def flags(app):
    """The label over each chart."""
    layouts = [json.loads(chart.proto.spec)["layout"] for chart in app.get("plotly_chart")]
    return [layout.get("annotations", [{"text": None}])[0]["text"] for layout in layouts]


def click(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def test_opens_on_the_librarys_verdict_for_the_worked_example(app):
    report = wheat()
    words, error, curve = report.wording, report.assessment.error, report.curves.cross_validation
    assert words.title in app.title[0].value
    for sentence in (words.support, words.need, words.shape, words.what_size_covers):
        assert shows(app, sentence)
    assert flags(app) == [f"K1 = {curve.k1}, S1 = {number(curve.s1)}", "You are here: 50 rows"]
    assert [metric.value for metric in app.metric] == [
        words.size(error.estimate),
        f":gray[{words.size(report.curves.in_sample.d[report.k1])}]",
        r_squared(error.r2),
        f":gray[{r_squared(report.curves.in_sample.r2[report.k1])}]",
    ]


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_shows_on_every_page(app, choose, example):
    choose(example=example)
    for page in ("verdict", "curves", "paper"):
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception
        assert not app.error
        assert flags(app)[0].startswith("K1 = ")


AWKWARD = {
    "five rows": simulated(rows=8, candidates=2).head(5),
    "wider than long": simulated(rows=12, candidates=40),
    "pure noise": simulated(rows=40, candidates=30, true_terms=0),
    "one candidate": simulated(rows=30, candidates=1),
    "exact fit": simulated(rows=30, candidates=3).assign(y=lambda frame: 2 * frame["x1"]),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.slow
def test_awkward_samples_get_an_answer_in_every_view(app, choose, upload, case):
    upload(AWKWARD[case])
    choose(response="y")
    assert check(AWKWARD[case], "y").wording.title in app.title[0].value
    app.switch_page("pages/paper.py").run()
    assert not app.exception
    app.switch_page("pages/curves.py")
    for view in ("Figures 5 to 8", "Three algorithms", "Numbers"):
        app.session_state["curves_view"] = view
        app.run()
        assert not app.exception
        assert app.get("plotly_chart") or app.table


def test_only_the_held_out_figures_have_a_k1(app):
    app.switch_page("pages/curves.py").run()
    assert [flag is not None for flag in flags(app)] == [True, False, True, False]
    assert sum("no K1" in caption.value for caption in app.caption) == 2


def test_the_papers_page_gives_the_papers_own_figures(app):
    app.switch_page("pages/paper.py").run()
    curves = wheat(subsamples=1).curves
    d, d2 = curves.cross_validation.d, curves.subsample.d2
    k1 = d2[1:].argmin() + 1
    assert curves.shape == "a"
    assert "too few rows" in app.title[0].value
    assert flags(app) == [
        f"K1 = {d.argmin()}, S1 = {number(d.min())}",
        f"K1 = {k1}, S1 = {number(curves.in_sample.d[k1])} (in-sample)",
    ]


def test_the_goal_can_be_a_tolerance_or_an_error(app, choose):
    choose(tolerance=0.5)
    assert shows(app, wheat(tolerance=0.5).wording.need)
    choose(acceptable_error=100.0)
    assert shows(app, wheat(tolerance=0.5, acceptable_error=100).wording.need)
    choose(acceptable_error=0.0)
    assert shows(app, wheat(tolerance=0.5).wording.goal)


def test_what_if_more_rows(app, choose):
    choose(more_rows=25)
    assert shows(app, wheat().wording.what_if(25))


def test_what_if_fewer_candidates_cautions_and_leaves_the_verdict_alone(app, choose, widget):
    _, *candidates = WHEAT.frame.columns
    choose(dropped=candidates[6:])
    assert shows(app, wheat(predictors=candidates[:6]).wording.headline)
    assert app.warning[0].value == DROPPING_FLATTERS
    assert shows(app, wheat().wording.need)
    assert widget("predictors").value == candidates


def test_a_pilot_without_signal_gets_rows_needed_for_a_typed_r2(app, choose, upload):
    upload(AWKWARD["pure noise"])
    choose(response="y")
    assert len(flags(app)) == 1
    choose(assumed_r2=0.3)
    assert shows(app, check(AWKWARD["pure noise"], "y", assumed_r2=0.3).wording.need)
    assert flags(app)[1] == "You are here: 40 rows"


def test_one_click_undoes_a_structure_that_was_found(app, choose, upload):
    copied = pd.concat([simulated(rows=20, candidates=4)] * 5)
    upload(copied)
    choose(response="y")
    found = check(copied, "y").wording.what_was_found
    assert shows(app, found)
    click(app, "Undo")
    assert not shows(app, found)
    assert shows(app, check(copied, "y", independent=True).wording.support)
    click(app, "Check that for me")
    assert shows(app, found)


@pytest.mark.parametrize("time", ["t", None])
def test_a_series_can_be_differenced_and_back(app, choose, upload, time):
    walks = simulated(rows=200, candidates=4, true_terms=0).cumsum()
    upload(walks.assign(t=np.arange(200)))
    choose(response="y")
    choose(time=time)
    click(app, "Predict changes")
    assert not app.error
    assert shows(app, "199 rows")
    click(app, "Predict the level")
    assert not shows(app, "199 rows")


def classes():
    frame, number = simulated(rows=240, candidates=3), np.arange(240) // 8
    shift = 3 * frame["y"].std() * np.random.default_rng(0).normal(size=30)
    return frame.assign(y=frame["y"] + shift[number], school=[f"s{n}" for n in number])


def test_a_found_group_shows_in_the_sidebar_and_sets_the_effective_size(app, upload, widget):
    upload(classes())
    assert widget("group").placeholder == "school (found)"
    assert widget("predictors").value == ["x1", "x2", "x3"]
    app.switch_page("pages/effective_size.py").run()
    assert app.subheader[0].value == escape(effective_size(classes(), "y", group="school").sentence)


def test_one_click_asks_the_other_question(app, upload, widget):
    upload(classes())
    assert shows(app, "for new schools.")
    click(app, "Predict for the same schools")
    assert widget("predict_for").value == "same_groups"
    same = check(classes(), "y", predict_for="same_groups")
    assert shows(app, same.wording.expectation)
    app.switch_page("pages/effective_size.py").run()
    assert app.subheader[0].value == escape(effective_size(classes(), "y").sentence)
    click(app, "Undo: my rows")
    assert not app.error
    assert app.metric[0].value == "240"


def test_file_order_is_time_only_on_request(app, upload):
    frame = simulated(rows=60, candidates=3)
    upload(frame)
    app.switch_page("pages/effective_size.py").run()
    assert shows(app, "The rows look independent")
    assert app.metric[0].value == "60"
    app.main.toggle[0].set_value(True).run()
    assert app.subheader[0].value == escape(effective_size(frame, "y", file_order=True).sentence)


def test_labelled_codes_are_the_response_only_once_called_a_scale(app, choose, upload):
    file, frame = io.BytesIO(), simulated(rows=60, candidates=3)
    frame["kind"] = pd.Categorical(["low", "middle", "high"] * 20)
    frame.to_stata(file, write_index=False)
    upload(file.getvalue(), "table.dta")
    choose(response="kind")
    assert "codes for the categories" in app.error[0].value
    click(app, "It is a scale")
    assert not app.error


def test_a_stray_cell_is_settled_where_its_error_shows(app, upload):
    frame = simulated(rows=60, candidates=3).astype({"x2": object})
    frame.loc[3, "x2"] = "broken"
    upload(frame)
    assert "command line" not in app.error[0].value
    click(app, "Read such cells as missing")
    assert shows(app, "1 row with a gap in a predictor is kept")


def test_survey_weights_and_missing_codes_are_each_one_click(app, upload):
    frame = simulated(rows=60, candidates=3).assign(pw=np.tile([1.5, 2.5, 7.0], 20))
    frame.loc[:2, "x1"] = -999
    frame.loc[7, "x2"] = 1e15
    upload(frame)
    assert not app.title and '1e+15 in "x2" (row 9)' in app.warning[0].value.replace("\\", "")
    click(app, "Make it missing")
    assert shows(app, 'missing": -999 in "x1" (3 cells)')
    click(app, "Undo: keep")
    assert not shows(app, 'missing": -999 in "x1" (3 cells)')
    click(app, "Use it as the weights")
    assert shows(app, 'weighted by "pw"')
    assert not app.warning


def test_the_acceptable_error_of_a_logged_response_is_typed_as_a_factor(app, choose, widget):
    choose(log_response=True, acceptable_factor=1.2)
    assert shows(app, "errors on new data of a factor of 1.20 or less")
    assert widget("acceptable_factor").value == 1.2
