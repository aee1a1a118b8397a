"""Builds the checkout's top-level folders into one package, `samplecheck`.

In a checkout the front ends import `core` and `ui`. Installed, those names are not ours to take,
so the imports are rewritten. Either way a process knows each module under one name.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PLACES = {"launcher": "", "core": "core", "ui": "ui", "pages": "pages", ".streamlit": ".streamlit"}
_IMPORT = re.compile(rb"^( *from )(?=(?:core|ui)[. ])", re.MULTILINE)


class OnePackage(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, self._staging = Path(self.root), TemporaryDirectory()
        files = {root / "app.py": Path("app.py")} | {
            path: place / path.relative_to(root / folder)
            for folder, place in PLACES.items()
            for path in (root / folder).rglob("*")
            if path.is_file() and "__pycache__" not in path.parts
        }
        for source, name in files.items():
            data, staged = source.read_bytes(), self._staging.name / name
            staged.parent.mkdir(parents=True, exist_ok=True)
            staged.write_bytes(
                _IMPORT.sub(rb"\1samplecheck.", data) if name.suffix == ".py" else data
            )
        build_data["force_include"][self._staging.name] = "samplecheck"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()
