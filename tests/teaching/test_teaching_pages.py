"""The Lab and the lessons at the ends of their controls, without a browser."""

import json
import re
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.teaching.presets import PRESETS
from ui.lab import turns
from ui.lessons import LESSONS

APP = str(Path(__file__).parents[2] / "app.py")


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(turns, "_REST_SECONDS", 0)


def opened(page, **link):
    app = AppTest.from_file(APP, default_timeout=120).switch_page(f"pages/{page}.py")
    app.query_params.update({name: str(value) for name, value in link.items()})
    app.run()
    assert not app.exception
    return app


def layouts(app):
    return [json.loads(chart.proto.spec)["layout"] for chart in app.get("plotly_chart")]


@pytest.mark.parametrize(
    "link",
    [
        {"lab_rows": 12, "lab_candidates": 50, "lab_true_terms": 20, "lab_curvature": 1.0},
        {"lab_candidates": 1, "lab_true_terms": 0},
        {"lab_noise": 0.1, "lab_log": "true", "lab_pattern": "dense", "lab_correlation": 0.9},
        {"lab_weight_spread": 2.0, "lab_cluster_size": 5, "lab_autocorrelation": 0.95},
        {"lab_rows": 12, "lab_autocorrelation": 0.5, "lab_predictor_noise": 2.0},
        {"lab_rows": 10**9, "lab_noise": "nan", "lab_seed": -1, "lab_correlation": "nan"},
        {"lab_view": "Many samples", "lab_repeats": 100, "lab_rows": 12, "lab_curvature": 0.5},
    ],
    ids=str,
)
def test_the_lab_draws_whatever_a_link_asks_for(link):
    assert len(layouts(opened("lab", **link))) == 2


def test_one_cluster_is_explained_and_the_sliders_stay():
    app = opened("lab", lab_rows=20, lab_cluster_size=30)
    assert "cluster" in app.error[0].value
    assert app.select_slider("lab_cluster_size").value == 30


def test_the_axes_hold_still_as_rows_noise_and_seed_move():
    def ranges(**link):
        charts = layouts(opened("lab", **link))
        return [chart[axis].get("range") for chart in charts for axis in ("xaxis", "yaxis")]

    assert ranges() == ranges(lab_rows=15, lab_noise=3.0, lab_seed=4)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_moves_the_sliders_and_keeps_the_seed(name):
    app = opened("lab", lab_seed=3, lab_rows=12).button(f"preset_{name}").click().run()
    assert app.select_slider("lab_rows").value == PRESETS[name].simulation.rows
    assert app.number_input("lab_seed").value == 3
    assert app.button(f"preset_{name}").proto.type == "primary"


@pytest.mark.parametrize(
    ("lesson", "link", "said"),
    [
        (1, {}, "looks perfect"),
        (1, {"points_new": 40, "points_bend": 5}, "this sample was lucky"),
        (1, {"points_new": 40, "points_bend": 10}, "bends enough"),
        (2, {"overfit_terms": 0, "overfit_test": "true"}, "nothing to overfit"),
        (2, {"overfit_terms": 1, "overfit_test": "true"}, "rose at this step"),
        (2, {"overfit_terms": 25, "overfit_test": "true"}, "gains stop at 3 terms"),
        (3, {"dozen_way": "2: leave one out", "dozen_step": 12}, "That is the answer"),
        (3, {"dozen_way": "3: sub-sample"}, "wobble"),
        (4, {"garbage_candidates": 1}, "about 5% of samples"),
        (4, {"garbage_candidates": 60}, "about 95% of samples"),
        (5, {"enough_rows": 400}, "Enough."),
        (6, {"worth_drop": "100%"}, "One row has all the weight"),
        (6, {"worth_design": "Correlated rows", "worth_correlation": 1.0}, "copy of the first"),
        (6, {"worth_design": "Mean or median"}, "belongs to an estimate"),
    ],
    ids=str,
)
@pytest.mark.slow
def test_a_lesson_concludes_what_its_controls_show(lesson, link, said):
    app = opened("lessons", lesson=list(LESSONS)[lesson - 1], **link)
    assert len(layouts(app)) == 2
    assert any(said in text.value for text in app.markdown)


def text(app):
    return " ".join(part.value for part in [*app.markdown, *app.caption])


def test_a_persistent_series_keeps_its_true_error_in_view_and_explains_it():
    app = opened("lab", lab_autocorrelation=0.95)
    assert layouts(app)[0]["yaxis"]["range"][1] > float(re.search(r"truly (\d\.\d+)", text(app))[1])
    assert "rows are worth about" in text(app)
    assert "has not yet seen its own range" in text(app)


def test_a_curve_that_is_cut_off_is_not_said_to_stop_falling():
    app = opened("lab", lab_rows=12, lab_candidates=50, lab_true_terms=0)
    assert "is still falling at K1" in text(app)
    assert "dip is luck" in text(app)
    assert layouts(app)[0]["xaxis"].get("dtick") is None


def test_lesson_4_draws_the_figures_that_it_quotes():
    app = opened("lessons", lesson="4 Garbage terms", garbage_candidates=60)
    kept, truth = re.search(r"once keeps (\d+) .* truth is (\d+\.\d+)", text(app)).groups()
    chart = layouts(app)[1]
    assert chart["xaxis"]["range"][1] > int(kept)
    assert chart["yaxis"]["range"][1] > float(truth)


def test_each_lesson_but_the_last_leads_to_the_next():
    app = opened("lessons", lesson="3 Three algorithms").button[-1].click().run()
    assert "pure noise" in app.header[0].value
    assert "Next" not in opened("lessons", lesson="6 Effective size").button[-1].label
