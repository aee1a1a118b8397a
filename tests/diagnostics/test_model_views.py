"""Every view of the model page on every kind of sample, without a browser."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from core.sample.examples import EXAMPLES
from ui.common.state import Visit

VIEWS = {
    "Terms": "Coefficients",
    "Is something missing?": "The paper's residual check",
    "One effect": "Is it enough to measure one effect?",
    "Second opinions": "What the usual rules ask for",
}


def opened(**visit):
    app = AppTest.from_file(str(Path(__file__).parents[2] / "app.py"), default_timeout=120)
    app.session_state["_visit"] = Visit(**visit)
    return app.run().switch_page("pages/model.py").run()


def headings(app, view):
    app.session_state["model_view"] = view
    app.run()
    assert not app.exception
    assert not app.error
    return [heading.value for heading in app.subheader]


@pytest.mark.parametrize("example", ["wheat", "firms", "economy"])
def test_examples(example):
    assert example in EXAMPLES
    app = opened(example=example)
    for view, heading in VIEWS.items():
        assert heading in headings(app, view)


@pytest.mark.parametrize(("rows", "exact"), [(4, False), (30, False), (30, True)])
def test_tiny_empty_and_exact_models(rows, exact):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 3)), columns=["a", "b", "y"])
    data = frame.assign(y=2 * frame.a if exact else frame.y).to_csv(index=False).encode()
    app = opened()
    app.file_uploader(key="upload").set_value(("mine.csv", data, "text/csv")).run()
    for view, heading in VIEWS.items():
        assert (heading in headings(app, view)) != (exact and view == "Is something missing?")
