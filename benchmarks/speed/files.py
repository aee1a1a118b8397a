"""Reading each format, and the command line: python -m benchmarks.speed.files."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
import pyreadstat

from core import read_table

from .engine import plain
from .server import ROOT, SAMPLECHECK
from .timing import duration, heading, row, seconds


def _csv(frame: pd.DataFrame, path: Path, **options: object) -> None:
    frame.to_csv(path, index=False, **{"float_format": "%.6g"} | options)


def _parquet_with_text(frame: pd.DataFrame, path: Path) -> None:
    frame.assign(x0=pd.qcut(frame["x0"], 3, list("abc")).astype("str")).to_parquet(path)


def _read_from_memory(path: Path) -> object:
    """As an upload arrives. pandas reads a path on several threads, and a buffer on one."""
    return pd.read_csv(io.BytesIO(path.read_bytes()))


def _read_sav(path: Path) -> object:
    return pyreadstat.read_sav(path)


_EUROPEAN = {"sep": ";", "decimal": ","}
# Name, rows and columns, suffix, how to write it, and how pandas or pyreadstat reads it.
FORMATS = [
    ("CSV", (100_000, 50), "csv", _csv, pd.read_csv),
    ("CSV, pandas from memory", (100_000, 50), "csv", _csv, _read_from_memory),
    ("CSV, 17 digits", (100_000, 50), "csv", partial(_csv, float_format=None), pd.read_csv),
    (
        "European CSV",
        (100_000, 50),
        "csv",
        partial(_csv, **_EUROPEAN),
        partial(pd.read_csv, **_EUROPEAN),
    ),
    ("CSV", (200, 5_000), "csv", _csv, pd.read_csv),
    ("CSV", (200, 10), "csv", _csv, pd.read_csv),
    (
        "xlsx",
        (10_000, 50),
        "xlsx",
        partial(pd.DataFrame.to_excel, index=False),
        partial(pd.read_excel, engine="calamine"),
    ),
    ("SPSS", (100_000, 50), "sav", pyreadstat.write_sav, _read_sav),
    (
        "Stata",
        (100_000, 50),
        "dta",
        partial(pd.DataFrame.to_stata, write_index=False),
        pd.read_stata,
    ),
    ("Parquet", (100_000, 50), "parquet", pd.DataFrame.to_parquet, pd.read_parquet),
    ("Parquet with text", (100_000, 50), "parquet", _parquet_with_text, pd.read_parquet),
]


def reading(folder: Path) -> None:
    heading("file", "`read_table`", "pandas or pyreadstat", "ratio")
    for name, (rows, width), suffix, write, peer in FORMATS:
        path = folder / f"table.{suffix}"
        write(plain(rows, width - 1), path)
        ours, theirs = seconds(partial(read_table, path)), seconds(partial(peer, path))
        row(
            f"{name}, {rows:,} × {width:,}",
            duration(ours),
            duration(theirs),
            f"{ours / theirs:.1f}",
        )


def command_line(folder: Path) -> None:
    def timed(*command: object) -> float:
        run = partial(subprocess.run, cwd=ROOT, check=True, capture_output=True)
        return seconds(partial(run, list(map(str, command))))

    base = timed(sys.executable, "-c", "import pandas, numba")
    heading("command", "time", "over starting Python with pandas and Numba")
    for rows, words in (
        (500, "check --response y"),
        (500, "check --response y --json"),
        (500, f"check --response y --html {folder / 'report.html'}"),
        (100_000, "check --response y"),
        (100_000, "ess --column y"),
    ):
        _csv(plain(rows, 50), path := folder / "table.csv")
        name, *options = words.split()
        taken = timed(*SAMPLECHECK, name, path, *options)
        label = " ".join([name, *options[2:3]])
        row(f"`{label}`, {rows:,} × 50", duration(taken), f"{taken / base:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        reading(Path(scratch))
        command_line(Path(scratch))
