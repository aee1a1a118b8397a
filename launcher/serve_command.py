"""`samplecheck serve`: the dashboard."""

import argparse
import gc
import threading
import time
import webbrowser

from .cli import HOME

LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--address",
        default=LOOPBACK,
        help="the address to listen on; the default lets in this computer only",
    )
    parser.add_argument(
        "--host-name",
        metavar="NAME",
        help="the name that visitors type to reach this computer; default: the address",
    )


def run(arguments: argparse.Namespace) -> None:
    gc.disable()  # until the libraries are loaded: searching them for garbage only delays the start
    from streamlit.web import cli

    threading.Thread(target=_welcome, args=(not arguments.no_browser,), daemon=True).start()
    cli.main(["run", str(HOME / "app.py"), *streamlit_flags(arguments)], prog_name="samplecheck")


def streamlit_flags(arguments: argparse.Namespace) -> list[str]:
    """Flags, because they outrank Streamlit's environment variables and configuration files."""
    host = arguments.host_name or arguments.address
    options = [
        ("server.address", arguments.address),
        *(("server.allowedHosts", name) for name in dict.fromkeys([host, "localhost", LOOPBACK])),
        ("browser.serverAddress", host),  # or Streamlit may ask an outside service for it
        ("browser.gatherUsageStats", "false"),
        ("server.headless", "true"),  # no prompts, and no writing to the home folder
        ("logger.hideWelcomeMessage", "true"),
    ]
    if arguments.port is not None:
        options.append(("server.port", arguments.port))
    return [f"--{name}={value}" for name, value in options]


def _welcome(open_browser: bool) -> None:
    """Once the server is up, say where, and load the engine while the browser loads the page."""
    from streamlit import config, runtime

    while not runtime.exists() or runtime.get_instance().state == runtime.RuntimeState.INITIAL:
        time.sleep(0.01)
    url = f"http://{config.get_option('browser.serverAddress')}:{config.get_option('server.port')}"
    print(f"SampleCheck is at {url} (Ctrl+C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    try:
        # Just what app.py imports, so that one thread waits for the other. Two that entered the
        # package by different modules could each find the other's half made.
        from ui.common.shell import main  # noqa: F401
    finally:
        gc.freeze()
        gc.enable()
    from ui.common.results import warm_up

    warm_up()
