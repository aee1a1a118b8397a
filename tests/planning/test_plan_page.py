"""The Plan page, without a browser."""

from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

from core import plan
from ui.lab import turns

APP = Path(__file__).resolve().parents[2] / "app.py"


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(turns, "_REST_SECONDS", 0.01)


def opened(**query):
    app = AppTest.from_file(str(APP), default_timeout=120).switch_page("pages/plan.py")
    app.query_params.update(query)
    assert not app.run().exception
    return app


def test_it_opens_on_an_answer_that_follows_the_slider():
    app = opened()
    assert app.title[0].value == "Plan for 269 rows"
    app.slider("plan_r2").set_value(0.15).run()
    assert app.title[0].value == "Plan for 636 rows"


@pytest.mark.parametrize(
    ("query", "options"),
    [
        (
            "predictors=137&r2=0.42&sd=12.5&acceptable_error=10&dropout=0.15",
            {"predictors": 137, "r2": 0.42, "sd": 12.5, "acceptable_error": 10, "dropout": 0.15},
        ),
        (
            "sd=10&acceptable_error=8&r2_unknown=true&power=0.9",
            {"predictors": 10, "sd": 10, "acceptable_error": 8, "power": 0.9},
        ),
        pytest.param(
            "r2=0.5&cluster_size=4&icc=0.2&whole_clusters=true",
            {"predictors": 10, "r2": 0.5, "cluster_size": 4, "icc": 0.2, "predictor_icc": 1},
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "response=Yes or no&auc=0.8&prevalence=0.355&odds_ratio=1.5&alpha=0.01",
            {"predictors": 10, "auc": 0.8, "prevalence": 0.355, "odds_ratio": 1.5, "alpha": 0.01},
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_link_opens_the_librarys_plan(query, options):
    found = plan(**options)
    app = opened(**{f"plan_{name}": value for name, value in parse_qsl(query)})
    assert (app.title[0].value, app.code[0].value) == (found.wording.title, found.paragraph)


def test_an_error_without_an_sd_is_explained():
    assert "needs the response's SD" in opened(plan_acceptable_error="3").error[0].value
