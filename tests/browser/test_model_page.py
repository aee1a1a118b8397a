"""The model page, and the question about one effect, as a visitor uses them."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import check


@pytest.fixture
def visit(page, server, settle):
    """Call with a page's address and a table to open the one and upload the other."""

    def open_with(address, frame):
        page.goto(f"{server}/{address}")
        settle(page)
        data = frame.to_csv(index=False).encode()
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": data}
        page.locator(".st-key-upload input[type=file]").set_input_files(file)
        main = page.get_by_test_id("stMain")
        expect(main).to_contain_text(f"{len(frame)} rows")
        settle(page)
        return main

    return open_with


def trial():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(80, 3)).round(3), columns=["dose", "a*b*c", "<b>x</b>"])
    return frame.assign(y=(frame.dose + frame["a*b*c"] + rng.normal(size=80)).round(3))


def test_one_click_adds_the_missing_square(page, visit, settle):
    rng = np.random.default_rng(0)
    x = rng.permutation(np.linspace(-3, 3, 61))
    main = visit("model", pd.DataFrame({"x": x, "y": x * x + 0.3 * rng.normal(size=61)}))
    expect(main).to_contain_text('misses curvature in "x"')
    main.get_by_role("button", name="Add x²").click()
    expect(main.get_by_test_id("stCode")).to_contain_text("²")
    expect(main).not_to_contain_text("misses curvature")
    settle(page)
    main.get_by_role("button", name="Remove the added terms").click()
    expect(main).to_contain_text("misses curvature")


def test_every_view_says_what_the_library_says(page, visit, settle):
    report = check(trial(), "y")
    words, main = report.diagnostics_wording, visit("model", trial())
    expect(main.get_by_test_id("stCode")).to_have_text(report.equation)
    expect(main).to_contain_text("ignore selection")
    expect(main).to_contain_text(report.wording.f_test)
    expect(main.locator(".st-key-selection_shares .ytick").last).to_have_text("<b>x</b>")
    for tab, sentence in [
        ("Is something missing?", words.paper_check),
        ("Second opinions", words.opinions_basis),
    ]:
        main.get_by_role("tab", name=tab).click()
        expect(main).to_contain_text(sentence)
        settle(page)


def test_one_effect_beside_the_verdict(page, visit, settle):
    words = check(trial(), "y", focus_term="dose", smallest_effect=0.2).focus_wording
    main = visit("", trial())
    term = main.get_by_role("combobox", name="The term that you care about")
    term.scroll_into_view_if_needed()
    settle(page)  # an open list closes if the page still scrolls
    term.fill("dose")
    page.get_by_role("option", name="dose", exact=True).click()
    expect(main).to_contain_text(words.effect)
    settle(page)
    effect = main.get_by_role("spinbutton", name="The smallest effect that matters")
    effect.fill("0.2")
    effect.press("Enter")
    expect(main).to_contain_text(words.power)

    # A term that stops being a candidate is forgotten, with no error.
    page.get_by_test_id("stSidebar").get_by_role("button", name="Remove dose").click()
    expect(main).not_to_contain_text("The effect of")
    settle(page)
    expect(main).not_to_contain_text("not among the candidates")
    expect(main).to_contain_text("What if I drop some candidates?")
