"""The command line and the Python lines that give a report again."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from ...settings import Settings
from ...tables.origin import Origin
from .provenance import chosen_settings

SEPARATOR_NAMES = {"tab": "\t", "space": " ", "none": ""}
"""The command line's words for separators that are awkward to type."""

REPORT_FILE = "report.html"

_LOOKS_LIKE_AN_OPTION = re.compile(r"(?!-\d*\.?\d+\Z)\\*-")
_SAFE_IN_ANY_SHELL = re.compile(r"[\w./-][\w./=-]*", re.ASCII)


def as_argument(name: str) -> str:
    """With a backslash before a leading "-", which would otherwise start an option."""
    return f"\\{name}" if _LOOKS_LIKE_AN_OPTION.match(name) else name


def from_argument(word: str) -> str:
    return re.sub(r"\A\\(?=\\*-)", "", word)


def where_to_run(origin: Origin | None) -> str:
    if origin is None:
        return "Here, frame is the DataFrame that was checked."
    if not origin.sha256:
        return "No file is needed: SampleCheck makes this table itself."
    return f'With SampleCheck installed, run them in the folder that holds "{origin.name}".'


def command_line(settings: Settings, origin: Origin | None) -> str | None:
    """Quoted for sh, bash and zsh. None for a DataFrame of unknown origin."""
    if origin is None:
        return None
    words = [*_source_words(origin), *_options(chosen_settings(settings)), "--html", REPORT_FILE]
    return " ".join(map(_quoted, ["samplecheck", "check", *words]))


def python_code(settings: Settings, origin: Origin | None) -> str:
    names, loading = ["check"], []
    if origin and origin.sha256:
        names.append("read_table")
        loading = [f"frame = {_call('read_table', [_literal(origin.name)], origin.options)}.frame"]
    elif origin and "example" in origin.options:
        names.append("example_table")
        loading = [f"frame = example_table({_literal(origin.options['example'])}).frame"]
    elif origin:
        names = ["Simulation", "check", "simulated_table"]
        recipe = _call("Simulation", [], origin.options["simulation"])
        loading = [f"recipe = {recipe}", "frame = simulated_table(recipe).frame"]
    return "\n".join(
        [
            f"from samplecheck.core import {', '.join(names)}\n",
            *loading,
            f"report = {_call('check', ['frame'], chosen_settings(settings))}",
            "print(report)",
            f"report.to_html({_literal(REPORT_FILE)})",
        ]
    )


def _source_words(origin: Origin) -> list[str]:
    options = dict(origin.options)
    if not origin.sha256:
        if "example" in options:
            return list(_options(options))
        return ["--simulate", *(f"{key}={value}" for key, value in options["simulation"].items())]
    spelled = {separator: word for word, separator in SEPARATOR_NAMES.items()}
    if options.get("separator") in spelled:
        options["separator"] = spelled[options["separator"]]
    if isinstance(options.get("sheet"), int):
        options["sheet_index"] = options.pop("sheet")
    path = f"./{origin.name}" if origin.name.startswith("-") else origin.name
    return [path, *_options(options)]


def _options(values: Mapping[str, Any]) -> Iterator[str]:
    for key, value in values.items():
        option = key.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{option}" if value else f"--no-{option}"
            continue
        items = value if isinstance(value, list) else [value]
        for group in items if items and isinstance(items[0], list) else [items]:
            yield from (f"--{option}", *(as_argument(str(item)) for item in group))


def _quoted(word: str) -> str:
    """Stricter than `shlex.quote`, which leaves bare a leading "=" that zsh would expand."""
    if _SAFE_IN_ANY_SHELL.fullmatch(word):
        return word
    quoted = shlex.quote(word)
    return f"'{word}'" if quoted == word else quoted


def _call(function: str, first: list[str], keywords: Mapping[str, Any]) -> str:
    arguments = [*first, *(f"{key}={_literal(value)}" for key, value in keywords.items())]
    if len(one_line := f"{function}({', '.join(arguments)})") <= 72:
        return one_line
    return "".join([f"{function}(\n", *(f"    {argument},\n" for argument in arguments), ")"])


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)  # for its double quotes
    return repr(value)
