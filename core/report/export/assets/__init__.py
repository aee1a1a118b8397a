"""The templates, styles and scripts of exported pages."""

import json
from functools import cache
from pathlib import Path

from ...figures.style import ON_WHITE

FOLDER = Path(__file__).parent


def read_asset(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


@cache
def chart_saver() -> str:
    """The script that saves any chart on a page as SVG or PNG, on white."""
    return f"({read_asset('save_chart.js')})({json.dumps(ON_WHITE)});"
