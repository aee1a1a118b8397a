"""A tab keeps its work when its session ends, and nobody else gets it."""

import pytest
from playwright.sync_api import expect

from benchmarks.speed.server import serve
from core import Simulation, simulate

DATA = simulate(Simulation(rows=61, candidates=3)).frame.to_csv(index=False).encode()
MINE, EXAMPLE = "mine.csv: 61 rows", "Wheat trial (simulated): 50 rows"
WATCH = """new MutationObserver(() => {
  window.sawExample ||= document.body?.textContent.includes("Wheat trial");
}).observe(document, { childList: true, subtree: true })"""


@pytest.fixture
def work(settle):
    def upload_and_choose(page, address):
        page.goto(address)
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": DATA}
        page.locator("input[type=file]").set_input_files(file)
        page.locator("[class*=st-key-guessed_response]").get_by_role("combobox").click()
        page.get_by_role("option", name="y", exact=True).click()
        expect(page.get_by_text("only a guess")).to_have_count(0)
        settle(page)

    return upload_and_choose


def assert_mine(page):
    expect(page.get_by_text(MINE)).to_be_visible()
    expect(page.get_by_text("only a guess")).to_have_count(0)
    assert not page.evaluate("window.sawExample")


def session_of(page):
    return page.evaluate("JSON.parse(sessionStorage['samplecheck copy']).session")


def await_new_session(page, old):
    page.wait_for_function(f"!sessionStorage['samplecheck copy'].includes('{old}')")


def test_a_reload_keeps_the_work_from_others_until_it_is_forgotten(page, server, work):
    work(page, f"{server}/export")
    page.add_init_script(WATCH)
    page.reload()
    assert_mine(page)
    expect(page.get_by_text("Take the result away")).to_be_visible()

    other_tab = page.context.new_page()  # with the same cookies, unlike another visitor
    other_tab.goto(page.url)
    expect(other_tab.get_by_text(EXAMPLE)).to_be_visible()
    other_tab.close()

    page.get_by_role("button", name="Forget my data").click()
    expect(page.get_by_text(EXAMPLE)).to_be_visible()
    page.wait_for_function("!('samplecheck files' in sessionStorage)")
    assert "mine.csv" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_tab_that_is_brought_back_later_has_nothing(page, server, work):
    """As "Reopen closed tab" does it: with its storage, and not by a reload."""
    work(page, f"{server}/export")
    page.goto(f"{server}/_stcore/health")
    page.evaluate("sessionStorage['samplecheck left at'] -= 60_000")
    page.go_back()
    expect(page.get_by_text(EXAMPLE)).to_be_visible()


def test_the_work_outlasts_an_expired_session_and_a_restart(page, work, go_to, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "0")
    page.add_init_script(
        "window.WebSocket = class extends WebSocket {"
        " constructor(...given) { super(...given); window.socket = this; } }"
    )
    with serve() as first:
        work(page, f"{first.url}/export")
        page.evaluate(WATCH)
        old = session_of(page)
        page.evaluate("socket.close()")
        await_new_session(page, old)
        assert_mine(page)
        old = session_of(page)
    with serve(port=int(first.url.rpartition(":")[2])):
        await_new_session(page, old)
        go_to(page, "Verdict")
        expect(page.locator(".st-key-answer")).to_contain_text("61 rows")
        assert_mine(page)


def test_a_saved_check_reopens_for_somebody_else(page, new_page, server, work):
    work(page, f"{server}/export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the check").click()
    assert download.value.suggested_filename == "mine.samplecheck"
    other = new_page()
    other.goto(page.url.removesuffix("export"))
    expect(other.get_by_text(EXAMPLE)).to_be_visible()
    other.locator("input[type=file]").set_input_files(download.value.path())
    expect(other.get_by_text("As it was saved (61 rows")).to_be_visible()
    other.reload()
    expect(other.get_by_text("As it was saved (61 rows")).to_be_visible()
    expect(other.locator(".st-key-answer")).to_contain_text("61 rows")
