"""The first run after `pip install` against a later one: python -m benchmarks.speed.first_start."""

import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from .dashboard import first_chart
from .engine import plain
from .server import ROOT, chromium, serve
from .timing import duration, heading, row


def _wheel(folder: Path) -> Path:
    """Built as pip builds it for a user, in an environment of its own."""
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder]
    subprocess.run([*pip, ROOT], check=True)
    return next(folder.glob("*.whl"))


def _install(wheel: Path, home: Path) -> Path:
    """The command, in a new environment that borrows this one's libraries."""
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    scripts = Path(paths["scripts"])
    pip = [scripts / "python", "-m", "pip", "install", "--quiet", "--no-index", wheel]
    subprocess.run(pip, check=True, cwd=home)
    return scripts / "samplecheck"


def _check(folder: Path, command: Path) -> float:
    began = time.perf_counter()
    words = [command, "check", "table.csv", "--response", "y"]
    subprocess.run(words, check=True, cwd=folder, capture_output=True)
    return time.perf_counter() - began


def _chart(browser: Browser, folder: Path, command: Path) -> float:
    return first_chart(browser, partial(serve, [command], folder))


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--disable-gpu"])
        folder, began = Path(scratch), time.perf_counter()
        wheel = _wheel(folder)
        built = duration(time.perf_counter() - began)
        plain(500, 50).to_csv(folder / "table.csv", index=False)
        heading(f"after installing (building took {built})", "first", "later", "ratio")
        timed = {"`samplecheck check`, 500 × 50": _check, "first chart": partial(_chart, browser)}
        for number, (title, work) in enumerate(timed.items()):
            command = _install(wheel, folder / f"environment{number}")
            first, *later = (work(folder, command) for _ in range(3))
            row(title, duration(first), duration(min(later)), f"{first / min(later):.2f}")


if __name__ == "__main__":
    run()
