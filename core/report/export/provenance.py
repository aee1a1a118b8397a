"""What a result was made from: the data, the settings and this version of SampleCheck."""

import tomllib
from dataclasses import asdict
from functools import cache
from importlib import metadata
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from ...options import Amount, Codes
from ...sample.examples import EXAMPLES
from ...settings import Settings, settings_of_form
from ...tables.origin import Origin

_AMOUNTS = settings_of_form(Amount, Codes)


@cache
def version() -> str:
    """A checkout's own, even where another copy is installed."""
    project = Path(__file__).resolve().parents[3] / "pyproject.toml"
    if project.exists():
        return str(tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"])
    return metadata.version("samplecheck")


def settings_values(settings: Settings) -> dict[str, Any]:
    """Every setting as JSON holds it. Equal settings are spelled alike, however they were typed."""
    return {
        key: _plain(value, float if key in _AMOUNTS else int)
        for key, value in asdict(settings).items()
    }


def chosen_settings(settings: Settings) -> dict[str, Any]:
    """Those that differ from their defaults, with the response and the seed."""
    defaults = settings_values(Settings(settings.response))
    return {
        key: value
        for key, value in settings_values(settings).items()
        if key in ("response", "seed") or value != defaults[key]
    }


def provenance_values(settings: Settings, origin: Origin | None) -> dict[str, Any]:
    source = origin and {
        "name": origin.name,
        "sha256": origin.sha256 or None,
        "options": origin.options,
    }
    return {"version": version(), "source": source, "settings": settings_values(settings)}


def provenance_rows(settings: Settings, origin: Origin | None) -> list[tuple[str, str]]:
    """The same for a reader, as labels and text."""
    rows = [("Data", origin.name if origin else "A table made or changed in Python")]
    if origin and origin.sha256:
        rows.append(("SHA-256 of the file", origin.sha256))
        rows += [(f"Reading: {key}", _text(value)) for key, value in origin.options.items()]
    elif origin and "example" in origin.options:
        rows.append(("Credit", EXAMPLES[origin.options["example"]].credit))
    elif origin:
        recipe = origin.options["simulation"]
        rows.append(("Recipe", ", ".join(f"{key} {value}" for key, value in recipe.items())))
    rows += [(key, _text(value)) for key, value in chosen_settings(settings).items()]
    rows += [("Other settings", "Their defaults"), ("Version", f"SampleCheck {version()}")]
    return [(label[0].upper() + label[1:].replace("_", " "), text) for label, text in rows]


def _plain(value: Any, whole: type[float]) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(item, whole) for item in value]
    if isinstance(value, bool | str) or value is None:
        return value
    if isinstance(value, Real):
        return whole(value) if isinstance(value, Integral) else float(value)
    return value.item() if hasattr(value, "item") else str(value)  # NumPy's booleans


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(" ".join(map(str, v)) if isinstance(v, list) else v for v in value)
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return str(value) if str(value).strip() else repr(value)
