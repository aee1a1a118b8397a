import pandas as pd
import pytest
from playwright.sync_api import expect

from core import Simulation, simulate

VERDICT = "The verdict on this one sample:"


def drawn(page):
    """The numbers in every chart on the page."""
    return page.locator(".js-plotly-plot").evaluate_all(
        "charts => JSON.stringify(charts.map(chart => chart.data.map(line => [line.x, line.y])))"
    )


def thumb(page, slider):
    return page.get_by_role("group", name=slider, exact=True).get_by_role("slider")


def nudge(page, slider):
    thumb(page, slider).press("ArrowRight")


@pytest.fixture
def ready(settle):
    def wait(page):
        expect(page.locator(".js-plotly-plot")).to_have_count(2)
        settle(page)
        return drawn(page)

    return wait


@pytest.mark.parametrize(
    ("lesson", "slider"),
    [
        ("1 Three points", "New points"),
        ("2 Overfitting", "Terms in the model"),
        ("3 Three algorithms", "Step"),
        ("4 Garbage terms", "Candidates"),
        ("5 Enough rows", "Rows"),
        ("6 Effective size", "Drop in weight from row to row"),
    ],
)
def test_a_control_moves_a_lesson_and_its_link_reopens_it(server, new_page, ready, lesson, slider):
    page = new_page()
    page.goto(f"{server}/lessons")
    page.get_by_role("radio", name=lesson).click()
    expect(thumb(page, slider)).to_be_attached()
    before = ready(page)
    conclusion = page.locator(".st-key-conclusion p").first
    said = conclusion.text_content()

    nudge(page, slider)
    expect(conclusion).not_to_have_text(said)
    after = ready(page)
    assert after != before

    student = new_page()
    student.goto(page.url)
    assert ready(student) == after


def test_a_lab_link_reopens_exactly_on_a_fresh_server(server, start_server, new_page, ready):
    page = new_page()
    page.goto(f"{server}/lab")
    opening = ready(page)
    page.get_by_role("button", name="Falls, then level").click()
    expect(page.get_by_text("Figure 5(b).")).to_be_visible()
    page.get_by_role("button", name="Draw another sample").click()
    page.wait_for_url("**lab_seed=1**")
    nudge(page, "Noise")
    page.get_by_text("The model", exact=True).click()
    nudge(page, "Correlation")
    page.wait_for_url("**lab_correlation=0.1**")
    shared = ready(page)
    assert shared != opening

    student = new_page()
    student.goto(page.url.replace(server, start_server()))
    assert ready(student) == shared
    expect(student.get_by_text(VERDICT)).to_have_text(page.get_by_text(VERDICT).text_content())


def test_a_lab_sample_can_be_downloaded_and_sent_to_the_check(server, page, ready):
    page.goto(f"{server}/lab?lab_rows=80&lab_candidates=6&lab_seed=7")
    ready(page)
    for _ in range(2):  # each redraws the sample alone, and the buttons must keep up
        nudge(page, "Candidates")
        ready(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this sample").click()
    expected = simulate(Simulation(rows=80, candidates=8, seed=7)).frame
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), expected)

    page.get_by_role("button", name="Send it to the check").click()
    expect(page.get_by_text("80 rows, 9 columns")).to_be_visible()


def test_a_long_study_shows_progress_and_gives_way_to_a_new_setting(server, page, ready):
    page.goto(f"{server}/lab?lab_view=Verdict+map&lab_cell=9")
    expect(page.get_by_text("of 225")).to_be_visible()
    page.get_by_text("Many samples").click()
    expect(page.get_by_text("Over 200 samples")).to_be_visible()
    assert "Fixed-order" in ready(page)


def test_folded_settings_travel_with_the_sample_and_a_preset_clears_them(
    server, page, ready, go_to
):
    page.goto(f"{server}/lab?lab_rows=80&lab_cluster_size=4&lab_weight_spread=0.5")
    clustered = ready(page)
    page.get_by_role("button", name="Send it to the check").click()
    expect(page.get_by_text("80 rows, 23 columns")).to_be_visible()

    go_to(page, "Lab")
    expect(page.get_by_text(VERDICT)).to_contain_text("20 clusters")
    assert ready(page) == clustered

    page.get_by_role("button", name="Falls, then rises").click()
    expect(page.get_by_text(VERDICT)).to_contain_text("50 rows find")
    assert "lab_" not in page.url
