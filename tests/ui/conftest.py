"""The dashboard without a browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

APP = Path(__file__).resolve().parents[2] / "app.py"


@pytest.fixture
def app():
    """The dashboard as it opens."""
    opened = AppTest.from_file(str(APP), default_timeout=120).run()
    assert not opened.exception
    return opened


@pytest.fixture
def upload(app):
    """Call with a DataFrame or bytes to drop it into the upload box."""

    def drop(table, name="table.csv"):
        data = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
        app.file_uploader[0].set_value((name, data, "text/csv")).run()
        assert not app.exception

    return drop


@pytest.fixture
def widget(app):
    """Call with a key for its widget, less the number that `ui.common.state.control` adds."""

    def find(name):
        keys = (
            getattr(element, "key", None) or ""
            for root in (app.sidebar, app.main)
            for element in root
        )
        return app.get_by_key(next(key for key in keys if key.split("-")[0] == name))

    return find


@pytest.fixture
def choose(app, widget):
    """Call with keys and values to set those widgets, one after the other."""

    def set_each(**values):
        for name, value in values.items():
            widget(name).set_value(value).run()
            assert not app.exception

    return set_each
