"""The dashboard in Chromium against a bare page: python -m benchmarks.speed.dashboard."""

import re
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from core.teaching.presets import PRESETS

from .engine import plain
from .server import Server, chromium, serve, serve_bare
from .timing import duration, heading, row

_VIEWPORT = {"width": 1280, "height": 800}
_MOVES = 11

# Resolves to the seconds from releasing the pointer until every chart holds other points.
_WATCH = """() => {
  const points = () => [...document.querySelectorAll('.js-plotly-plot')]
    .filter(chart => !chart.closest('[data-retained]'))
    .map(chart => {
      if (chart.seen !== chart.calcdata) {
        chart.seen = chart.calcdata;
        chart.points = JSON.stringify((chart.calcdata || []).map(t => t.map(p => [p.x, p.y, p.s])));
      }
      return chart.points;
    });
  const before = points();
  window.redrawn = new Promise(done => document.addEventListener('pointerup', () => {
    const start = performance.now();
    const look = () => {
      const now = points(), taken = (performance.now() - start) / 1000;
      const moved = now.length == before.length && now.every((p, i) => p != before[i] && p != '[]');
      if (moved || taken > 5) done(taken); else setTimeout(look, 4);
    };
    look();
  }, {once: true, capture: true}));
}"""


def _open(browser: Browser, url: str) -> Page:
    """A visitor with an empty cache, once the first chart is drawn."""
    page = browser.new_page(viewport=_VIEWPORT)
    page.goto(url, wait_until="commit")
    page.wait_for_function("document.querySelector('.js-plotly-plot .trace')", polling=20)
    return page


def first_chart(browser: Browser, start: Callable[[], AbstractContextManager[Server]]) -> float:
    """Seconds from starting a server until a visitor sees a chart."""
    began = time.perf_counter()
    with start() as server, _open(browser, server.url):
        return time.perf_counter() - began


def start_up(browser: Browser) -> None:
    times: dict[object, list[float]] = {serve: [], serve_bare: []}
    for _ in range(6):
        for start, taken in times.items():
            taken.append(first_chart(browser, start))
    ours, bare = (median(taken[1:]) for taken in times.values())  # the first launch may compile
    heading("", "SampleCheck", "bare page", "ratio")
    row("start to first chart", duration(ours), duration(bare), f"{ours / bare:.2f}")


def _move(page: Page, slider: str, share: float) -> float:
    box = page.get_by_role("group", name=slider, exact=True).bounding_box()
    page.bring_to_front()
    page.evaluate(_WATCH)
    page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.wait_for_timeout(200)
    page.mouse.up()
    taken = page.evaluate("window.redrawn")
    page.wait_for_timeout(900)  # for the verdict or the rehearsals, which follow
    page.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()
    return taken


def _plan_sliders(browser: Browser, url: str) -> dict[str, tuple[Page, str]]:
    """An exact plan, and two whose first guess is refined once the slider has rested."""
    links = {
        "all terms": ("", "R² expected"),
        "forward selection": ("?plan_procedure=Forward+selection", "R² expected"),
        "yes/no": ("?plan_response=Yes+or+no", "AUC expected"),
    }
    return {
        f"Plan's slider to chart: {name}": (_open(browser, f"{url}/plan{query}"), slider)
        for name, (query, slider) in links.items()
    }


def _lab_sliders(browser: Browser, url: str) -> dict[str, tuple[Page, str]]:
    pages = {}
    # The pure-noise preset has the first one's size, and ignores the noise slider.
    for preset in (preset for preset in PRESETS.values() if preset.shape):
        page = _open(browser, f"{url}/lab")
        page.get_by_role("button", name=preset.title).last.click()
        page.wait_for_timeout(1500)
        pages[f"slider to charts: {preset.title}"] = page, "Noise"
    return pages


def sliders(browser: Browser) -> None:
    """Moves alternate between the pages, so that they share any disturbance."""
    with serve() as ours, serve_bare() as bare:
        _against(_open(browser, f"{bare.url}/?charts=2"), _lab_sliders(browser, ours.url))
        _against(_open(browser, f"{bare.url}/?charts=1"), _plan_sliders(browser, ours.url))


def _against(bare: Page, ours: dict[str, tuple[Page, str]]) -> None:
    pages = {"bare": (bare, "Noise")} | ours
    times: dict[str, list[float]] = {name: [] for name in pages}
    for move in range(_MOVES):
        for name, (page, slider) in pages.items():
            times[name].append(_move(page, slider, (0.25, 0.7)[move % 2]))
    base = median(times.pop("bare"))
    for name, taken in times.items():
        row(name, duration(median(taken)), duration(base), f"{median(taken) / base:.2f}")
    for page, _ in pages.values():
        page.close()


def uploads(browser: Browser) -> None:
    heading("CSV, in the browser", "upload to verdict")
    with serve() as server, tempfile.TemporaryDirectory() as folder:
        for rows, width in ((200, 10), (500, 50), (100_000, 50), (200, 5_000)):
            file = Path(folder, "table.csv")
            plain(rows, width).to_csv(file, index=False, float_format="%.6g")
            page = _open(browser, server.url)
            page.get_by_text("Expect errors").first.wait_for()
            began = time.perf_counter()
            page.locator("input[type=file]").first.set_input_files(file)
            page.get_by_text(re.compile(f"{rows:,} rows (find|keep)")).first.wait_for(
                timeout=60_000
            )
            row(f"{rows:,} × {width:,}", duration(time.perf_counter() - began))
            page.close()


if __name__ == "__main__":
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium(), args=["--disable-gpu"])
        start_up(launched)
        sliders(launched)
        uploads(launched)
