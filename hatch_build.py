"""Builds the checkout's top-level folders into one package, `samplecheck`.

In a checkout the front ends import `core` and `ui`. Installed, those names are not ours to take,
so the imports are rewritten. Either way a process knows each module under one name.

The kernel is compiled here too. pip builds the wheel on the user's own machine, so the first check
is as quick as any other.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PLACES = {"launcher": "", "core": "core", "ui": "ui", "pages": "pages", ".streamlit": ".streamlit"}
_MADE_HERE = {"__pycache__", "machine_code"}
_IMPORT = re.compile(rb"^( *from )(?=(?:core|ui)[. ])", re.MULTILINE)


class OnePackage(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, self._staging = Path(self.root), TemporaryDirectory()
        package = Path(self._staging.name, "samplecheck")
        files = {root / "app.py": Path("app.py")} | {
            path: place / path.relative_to(root / folder)
            for folder, place in PLACES.items()
            for path in (root / folder).rglob("*")
            if path.is_file() and _MADE_HERE.isdisjoint(path.parts)
        }
        for source, name in files.items():
            data, staged = source.read_bytes(), package / name
            staged.parent.mkdir(parents=True, exist_ok=True)
            staged.write_bytes(
                _IMPORT.sub(rb"\1samplecheck.", data) if name.suffix == ".py" else data
            )
        _compile_kernel(package)
        build_data["force_include"][str(package)] = "samplecheck"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()


def _compile_kernel(package: Path) -> None:
    """Without `core`'s own imports, so that building needs no library but Numba."""
    front = package / "core" / "__init__.py"
    source = front.read_bytes()
    front.write_bytes(b"")
    command = [sys.executable, "-B", "-m", "samplecheck.core.models.forward.kernel"]
    subprocess.run(command, cwd=package.parent, check=True)
    front.write_bytes(source)
