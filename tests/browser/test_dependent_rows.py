"""A series that nobody declared: found, differenced and undone, each with one click."""

import numpy as np
from playwright.sync_api import expect

from benchmarks.calibration.dependent_scenarios import walks


def test_a_series_is_found_differenced_and_undone(page, server, settle):
    frame = walks(np.random.default_rng(0), candidates=4, dated=True)
    frame["y"] += frame["x1"]
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
    page.goto(server)
    settle(page)
    page.locator(".st-key-upload input[type=file]").set_input_files(file)
    card = page.locator("[class*=st-key-verdict_]")
    expect(card).to_contain_text("the rows form a series")
    expect(card).to_contain_text("beats the model")
    settle(page)

    card.get_by_role("button", name="Predict changes").click()
    expect(card).to_contain_text("199 rows")
    expect(card).to_contain_text("the model does better")
    settle(page)

    card.get_by_role("button", name="Undo").click()
    expect(card).to_contain_text("taken as independent")
    expect(card).to_contain_text("200 rows")
    expect(card).not_to_contain_text("form a series")
    settle(page)
