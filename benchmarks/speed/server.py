"""A server on loopback for as long as a `with` block lasts. The browser tests use it too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
SAMPLECHECK = (sys.executable, "-m", "launcher.cli")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_PATIENCE = 90  # seconds


class Server(NamedTuple):
    url: str
    pid: int


def chromium() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)


def serve(command: Sequence[object] = SAMPLECHECK, cwd: Path = ROOT, port: int = 0):
    return _running([*command, "serve", "--no-browser", "--port"], cwd, port)


def serve_bare():
    """The baseline: a bare Streamlit page, under the same configuration file."""
    page = Path(__file__).with_name("bare_page.py")
    flags = ["--server.headless=true", "--logger.hideWelcomeMessage=true", "--server.port"]
    return _running([sys.executable, "-m", "streamlit", "run", page, *flags], ROOT)


@contextmanager
def _running(command: list[object], cwd: Path, port: int = 0) -> Iterator[Server]:
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    process = subprocess.Popen([*map(str, command), str(port)], cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + _PATIENCE
        while not _listening(port):
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
