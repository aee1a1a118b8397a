"""A real server on loopback, and a real browser that may talk to nothing else."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.speed.server import chromium, serve
from ui.common.shell import MENU

PATIENCE = 90_000  # ms; the very first check compiles the engine

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def server(browser):
    """The address of a dashboard that the tests share."""
    with serve() as running:
        yield running.url


@pytest.fixture
def start_server(browser):
    """Call for the address of a dashboard that nobody has visited yet."""
    with ExitStack() as servers:
        yield lambda **how: servers.enter_context(serve(**how)).url


@pytest.fixture(scope="session")
def browser(unavailable):
    path = chromium()
    if not path:
        unavailable("no Chromium on the PATH; install it, or name one in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def new_page(browser):
    """Call for a new visitor, with options of Playwright's `new_context` such as `viewport`.

    A request to anywhere but loopback is blocked, and fails the test.
    """
    outside, contexts = [], []

    def is_outside(url):
        return urlsplit(url).hostname not in (None, "127.0.0.1")

    def block(route):
        outside.append(route.request.url)
        route.abort()

    def visitor(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
        context.set_default_timeout(PATIENCE)
        context.route(is_outside, block)
        contexts.append(context)
        return context.new_page()

    yield visitor
    for context in contexts:
        context.close()
    assert not outside, "the page asked for something outside the server"


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def go_to():
    """Call with a page and a title, to choose that page from the menu."""

    def choose(page, title):
        heading = next(h for h, entries in MENU.items() if title in (e.title for e in entries))
        if heading:
            page.get_by_test_id("stHeader").get_by_text(heading).click()
        page.get_by_role("menuitem" if heading else "link", name=title, exact=True).click()

    return choose


@pytest.fixture(scope="session")
def settle():
    """Call with a page to wait until its script has finished; fails if the script crashed."""

    def wait(page):
        page.wait_for_timeout(300)  # for the run that the last action starts
        page.locator("[data-testid=stMain] [data-testid=stElementContainer]").first.wait_for(
            state="attached"
        )
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
        assert page.get_by_test_id("stException").count() == 0

    return wait
