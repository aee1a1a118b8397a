"""From a file to a `Table`."""

import hashlib
import io
import os
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from ..errors import InputError
from .origin import Origin, remember
from .table import Table

Source = str | os.PathLike[str] | bytes | IO[bytes]


def read_table(
    source: Source,
    sheet: str | int | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    *,
    name: str | None = None,
) -> Table:
    """Read a path, a binary file or bytes."""
    try:
        if isinstance(source, str | os.PathLike):
            data, name = Path(source).read_bytes(), name or Path(source).name
        else:
            data = source if isinstance(source, bytes) else source.read()
            name = name or Path(str(getattr(source, "name", "table"))).name
        frame = pd.read_csv(
            io.BytesIO(data),
            comment=None,
            float_precision="round_trip",
            skiprows=[i for i, line in enumerate(data.splitlines()) if line.startswith(b"# ")],
        )
    except (OSError, ValueError) as error:
        raise InputError(f"The file could not be read: {error}") from error
    sha256 = hashlib.sha256(data).hexdigest()
    remember(frame, Origin(name, sha256, {}, ()), np.arange(len(frame)) + 2, {}, {})
    return Table(frame, (), name, sha256, header_row=1, decimal=".", separator=",")
