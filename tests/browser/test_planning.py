from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from core import plan


def test_a_slider_moves_the_plan_and_its_link_reopens_it(server, new_page, settle):
    page = new_page()
    page.goto(f"{server}/plan")
    expect(page.get_by_role("heading", name="Plan for 269 rows")).to_be_visible()
    page.get_by_role("group", name="R² expected").get_by_role("slider").press("ArrowLeft")
    expected = plan(predictors=10, r2=0.29)
    expect(page.get_by_role("heading", name=expected.wording.title)).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this plan").click()
    assert download.value.path().read_text(encoding="utf-8") == expected.to_html()

    colleague = new_page()
    colleague.goto(page.url)
    expect(colleague.get_by_text(expected.paragraph)).to_be_visible()


def test_a_pilot_with_no_signal_replaces_an_earlier_plan(server, page, settle, go_to, tmp_path):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 4)), columns=list("abcy"))
    noise.to_csv(file := tmp_path / "pilot.csv", index=False)
    page.goto(f"{server}/plan?plan_predictors=30&plan_dropout=0.2&plan_effect=0.77")
    expect(page.get_by_role("heading", name="Recruit")).to_be_visible()
    go_to(page, "Verdict")
    page.get_by_text("Expect errors").first.wait_for()
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="open the full plan").click()
    expect(page.get_by_text("with 3 candidate parameters, to be fitted by forward")).to_be_visible()
    settle(page)
    assert page.get_by_role("heading", level=1).text_content().startswith("Plan for about")
    assert page.get_by_text("f² = 0.77").count() == 0
    linked = parse_qs(urlsplit(page.url).query)
    assert set(linked) == {"plan_predictors", "plan_r2", "plan_procedure", "plan_sd"}


def test_no_empty_sidebar_is_left_from_the_page_before(server, page, settle, go_to):
    page.goto(server)
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
    settle(page)
    go_to(page, "Plan")
    expect(page.get_by_role("heading", name="Plan for 269 rows")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    go_to(page, "Verdict")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
